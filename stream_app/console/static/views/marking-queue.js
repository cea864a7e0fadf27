// The documents to mark, and the ways to add more.

import { change, read } from "../parts/api.js";
import { toast } from "../parts/dialogs.js";
import { choice, fill, h, link, notice, whenChanged } from "../parts/dom.js";
import { counted, isolated, number, written } from "../parts/text.js";

const FROM_FEED = 10;

export async function sendToMarking(item) {
  try {
    location.hash = link("marking", { document: (await change("marking/add", { item })).key });
  } catch (error) {
    toast(error.message);
  }
}

export function queuePanel(onAdded) {
  const lists = h("nav", { "aria-label": "Documents" });
  const outcome = h("div", { role: "status" });
  const file = h("input", { type: "file", hidden: true, onchange: () => add(upload) });
  const element = h("aside.panel.queue", {},
    h("h2", {}, "Documents"),
    h("div.row", {},
      h("button", { onclick: () => add(takeFromFeed), title: `The latest ${FROM_FEED}` }, "Add from the feed"),
      h("button", { onclick: () => file.click(), title: "Any corpus file that train reads" }, "Add a file"),
      file,
    ),
    outcome,
    lists,
  );

  async function add(source) {
    fill(outcome, h("p.muted.small", {}, "Adding…"));
    fill(outcome, await source().catch((error) => notice("bad", error.message)));
    onAdded();
  }

  async function upload() {
    const [chosen] = file.files;
    try {
      const { read, new: added, problems, skipped } = await change("marking/upload", chosen, { name: chosen.name });
      const more = skipped - problems.length;
      if (more) problems.push(`And ${number(more)} more.`);
      return [report(read, added), problems.map((problem) => notice("warn", isolated(problem)))];
    } finally {
      file.value = "";
    }
  }

  const draw = whenChanged(({ open, finished, current }) => {
    const hadFocus = lists.contains(document.activeElement);
    fill(lists, group("To do", open, current, true), group("Finished", finished, current, false));
    if (hadFocus) lists.querySelector("[aria-current]")?.focus();
  });

  return { element, draw };
}

async function takeFromFeed() {
  const latest = (await read("feed")).items.slice(0, FROM_FEED);
  if (!latest.length) throw new Error("The feed has no summaries yet.");
  let added = 0;
  const problems = [];
  for (const { item, id } of latest) {
    try {
      added += (await change("marking/add", { item })).new;
    } catch (error) {
      if (!["gone", "refused"].includes(error.code)) throw error;
      problems.push(notice("warn", isolated(id), ": ", error.message));
    }
  }
  return [report(latest.length - problems.length, added), problems];
}

function report(read, added) {
  const known = read > added ? ` ${number(read - added)} had been added before.` : "";
  return h("p.muted.small", {}, `Added ${counted(added, "document")}.${known}`);
}

function group(title, { documents, count }, current, showsDrafts) {
  const entry = (each) => choice(link("marking", { document: each.key }), each.key === current,
    written("span.label", each, each.label),
    showsDrafts && each.started && h("span.tag", {}, "Draft"),
  );
  const shown = documents.length < count ? `${documents.length} of ${number(count)}` : count;
  return count && [h("h3", {}, `${title} · ${shown}`), h("ul.choices", {}, documents.map(entry))];
}
