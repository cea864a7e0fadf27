// A brief of the top stories, to read over and save.

import { read } from "../../parts/api.js";
import { addressFilters, choices, latestOnly, menu } from "../../parts/controls.js";
import { field, fill, h, pageTop, saveFile } from "../../parts/dom.js";
import { isolated, number, written } from "../../parts/text.js";
import { periodMenu, unavailable, webLink, withPeriod } from "./parts.js";

const RETRY_MS = 2000;

export function briefView() {
  const title = h("input", { placeholder: "News brief", dir: "auto", maxLength: 200 });
  const [since, watch] = [periodMenu(), menu("Watchlist")];
  const top = menu("Stories", { 5: "Top 5", "": "Top 10", 20: "Top 20", 50: "Top 50" });
  const buttons = [
    h("button.primary", { onclick: () => save("html") }, "Save as HTML"),
    h("button", { onclick: () => save("md") }, "Save as Markdown"),
  ];
  const preview = h("div");
  const element = h("div.brief", {},
    pageTop("Brief", "The top stories as they are now, in a file to send on.", h("div.row", {}, buttons)),
    h("div.brief-settings", {}, field("Title", title), field("Period", since), field("Watchlist", watch), field("Stories", top)),
    preview,
  );
  const showWatched = choices(watch, "Any subject");
  const ask = () => read("brief", { query: withPeriod(filters.values) }).catch((error) => ({ error: error.message }));
  const refresh = latestOnly(ask, show);
  const filters = addressFilters("brief", { title, since, watch, top }, rewrite);
  let files;

  function rewrite() {
    for (const button of buttons) button.disabled = true;
    if (element.isConnected) refresh();
  }

  function show(brief) {
    files = brief.files;
    for (const button of buttons) button.disabled = !brief.items?.length;
    fill(preview, unavailable(brief) ?? paper(brief));
    if (brief.watched) showWatched(brief.watched);
    else setTimeout(() => files || rewrite(), RETRY_MS);
  }

  function save(suffix) {
    saveFile(`brief-${new Date().toISOString().slice(0, 10)}.${suffix}`, new Blob([files[suffix]]));
  }

  function enter(parameters) {
    const earlier = filters.values;
    filters.enter(parameters);
    if (filters.values === earlier) rewrite();
  }

  return { element, enter, section: "stories" };
}

function paper({ title, overview, items }) {
  return h("article.panel.paper", { "aria-label": "Preview" },
    h("h2", { dir: "auto" }, title),
    h("p.muted.small", {}, overview),
    items.map((item, place) => h("section", {},
      written("h3", item, `${place + 1}. ${item.headline}`),
      written("p", item, item.passages.map(([text, source]) => [text, source && h("sup", {}, `\u00a0[${source}]`), " "])),
      h("p.muted.small", {}, sources(item), item.notes.map((note) => [" · ", isolated(note)])),
    )),
  );
}

function sources({ links, unlisted }) {
  const several = links.length > 1;
  const named = ({ number: source, label, url }, place) => [
    place && ", ", several && `[${source}]\u00a0`, webLink(url, isolated(label)) ?? isolated(label),
  ];
  return [several ? "Sources: " : "Source: ", links.map(named), unlisted && ` and ${number(unlisted)} more`];
}
