// The documents to mark, and the ways to add more.

import { change, read } from "../parts/api.js";
import { pager } from "../parts/controls.js";
import { toast } from "../parts/dialogs.js";
import { choice, field, fill, h, link, notice, whenChanged } from "../parts/dom.js";
import { counted, isolated, number, written } from "../parts/text.js";

const FROM_FEED = 10;
export const LISTS = { open: "To do", finished: "Finished", removed: "Removed" };

export async function sendToMarking(item) {
  try {
    location.hash = link("marking", { document: (await change("marking/add", { item })).key });
  } catch (error) {
    toast(error.message);
  }
}

export function queuePanel(onAdded, onPage) {
  const lists = h("nav", { "aria-label": "Documents" });
  const outcome = h("div", { role: "status" });
  const file = h("input", { type: "file", hidden: true, onchange: takeFile });
  const options = {
    encoding: h("input", { placeholder: "utf-8" }),
    text: h("input", { placeholder: "text" }),
    title: h("input", { placeholder: "title" }),
  };
  const again = h("button", { hidden: true }, "Read the file again");
  const reading = h("details.reading", {},
    h("summary.muted.small", {}, "How to read a file"),
    h("form.stack", { onsubmit },
      field("Encoding", options.encoding),
      field("Text field: a column or JSON path", options.text),
      field("Title field", options.title),
      again,
    ),
  );
  const element = h("aside.panel.queue", {},
    h("h2", {}, "Documents"),
    h("div.row", {},
      h("button", { onclick: () => add(takeFromFeed), title: `The latest ${FROM_FEED}` }, "Add from the feed"),
      h("button", { onclick: () => file.click(), title: "Any corpus file that train reads" }, "Add a file"),
      file,
    ),
    outcome,
    reading,
    lists,
  );
  let chosen;

  function takeFile() {
    [chosen] = file.files;
    file.value = "";
    again.hidden = false;
    add(upload);
  }

  function onsubmit(event) {
    event.preventDefault();
    if (chosen) add(upload);
  }

  async function add(source) {
    fill(outcome, h("p.muted.small", {}, "Adding…"));
    fill(outcome, await source().catch((error) => notice("bad", error.message)));
    onAdded();
  }

  async function upload() {
    const query = Object.fromEntries(Object.entries(options).map(([name, input]) => [name, input.value.trim()]));
    try {
      const { read, new: added, problems, skipped } = await change("marking/upload", chosen, { name: chosen.name, ...query });
      reading.open = skipped > 0;
      const more = skipped - problems.length;
      if (more) problems.push(`And ${number(more)} more.`);
      return [report(read, added), problems.map((problem) => notice("warn", isolated(problem)))];
    } catch (error) {
      reading.open = true;
      throw error;
    }
  }

  const draw = whenChanged(({ groups, current, pages }) => {
    const focused = lists.contains(document.activeElement) && document.activeElement;
    fill(lists, Object.keys(LISTS).map((name) => group(name, groups[name], { current, pages, onPage })));
    if (!focused) return;
    const inSameList = `[data-list=${focused.closest("[data-list]").dataset.list}] a`;
    ((focused.matches("a") && lists.querySelector("[aria-current]")) || lists.querySelector(inSameList))?.focus();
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

function group(name, { documents, count, start, size }, { current, pages, onPage }) {
  const entry = (each) => choice(link("marking", { document: each.key, ...pages }), each.key === current,
    written("span.label", each, each.label),
    name === "open" && each.started && h("span.tag", {}, "Draft"),
  );
  return count && h("div", { "data-list": name },
    h("h3", {}, `${LISTS[name]} · ${number(count)}`),
    pager({ start, size, total: count }, (to) => onPage(name, to)),
    h("ul.choices", {}, documents.map(entry)),
  );
}
