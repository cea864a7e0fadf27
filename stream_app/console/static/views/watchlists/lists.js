// The watchlists' entries, and their hits over time.

import { poll, read } from "../../parts/api.js";
import { addressFilters, choices, latestOnly, menu, pager } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { empty, fill, h, link, notice, pageTop, whenChanged } from "../../parts/dom.js";
import { columns } from "../../parts/plot.js";
import { status } from "../../parts/status.js";
import { counted, isolated, number, time } from "../../parts/text.js";
import { periodMenu, withPeriod } from "../stories/parts.js";
import { editEntry } from "./editor.js";
import { saveEntry, whole } from "./entries.js";
import { showSuggestions } from "./suggestions.js";

const POLL_MS = 2000;
const UNITS = [[86_400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]];

export function watchlistsView() {
  const text = h("input", { type: "search", placeholder: "Find an entry", "aria-label": "Find an entry", dir: "auto" });
  const [list, since, mostHit] = [menu("List"), periodMenu(), h("input", { type: "checkbox" })];
  const history = h("section.panel.history");
  const suggestions = h("div");
  const suggested = h("section.panel", { hidden: true },
    h("div.panel-top", {}, h("h2", {}, "Suggested aliases"), h("button.quiet", { onclick: () => (suggested.hidden = true) }, "Close")),
    suggestions,
  );
  const [rows, pages, nothing] = [h("ul.items.entries", { "aria-label": "Entries" }), h("div"), h("div")];
  const suggest = h("button", { onclick: suggestForList }, "Suggest aliases");
  const body = h("div.stack", { hidden: true },
    h("div.filters", { role: "search" }, text, list, since, h("label.check", {}, mostHit, "Most hits first")),
    history, suggested, rows, pages,
  );
  const element = h("div.watchlists", {},
    pageTop("Watchlists", "The names that every worker looks for.",
      h("div.row", {}, suggest, h("button.primary", { onclick: () => edit(null) }, "Add an entry")),
    ),
    body,
    nothing,
  );
  const showLists = choices(list, "All lists");
  const showNothing = whenChanged((why) => fill(nothing, why && empty(...why)));
  const showRows = whenChanged((entries) => fill(rows, entries.map(row)));
  const showPages = whenChanged((place) => fill(pages, pager(place, turnTo)));
  const filters = addressFilters("watchlists", { text, list, since, most_hit: mostHit }, () => turnTo(0));
  const askForPage = () => read("watchlists", { query: { ...withPeriod(filters.values), start } });
  const refresh = latestOnly(() => askForPage().catch((error) => ({ error })), show);

  let start = 0;
  let lists = [];

  function show(page) {
    lists = Object.keys(page.lists ?? {});
    body.hidden = suggest.hidden = !lists.length;
    showNothing(whyEmpty(page));
    if (page.error) return;
    showLists(lists);
    fill(history, hitsOverTime(page));
    // Only the hits are drawn again, so that the rows' buttons keep the focus.
    showRows(page.entries.map((each) => each.entry));
    const top = Math.max(1, ...page.entries.flatMap((each) => each.hits));
    page.entries.forEach(({ hits }, place) => fill(rows.children[place].querySelector(".hits"),
      columns(hits, "Its hits over time", top),
      h("span.figure", {}, counted(sum(hits), "hit")),
    ));
    showPages({ start: page.start, size: page.page_size, total: page.matched });
  }

  function row(stored) {
    const entry = whole(stored);
    const action = (label, onclick) => h("button.quiet", { onclick, "aria-label": `${label} ${entry.name}` }, label);
    return h("li.item.entry", {},
      h("div", {},
        h("p.entry-name", {},
          h("a", { href: link("feed", { text: `"${entry.name}"`, hits: true }), title: "Its latest summaries" }, isolated(entry.name)),
          h("span.tag", { title: "List" }, isolated(entry.list)),
        ),
        h("p.facts", {}, rules(entry)),
      ),
      h("div.hits"),
      h("div.row.actions", {}, action("Edit", () => edit(stored)), action("Remove", () => remove(stored))),
    );
  }

  async function edit(stored) {
    if (await editEntry(stored, list.value, lists)) refresh();
  }

  async function remove(stored) {
    const { name, list: from } = whole(stored);
    const content = h("p", {}, "Every worker will stop looking for ", h("strong", {}, isolated(name)), " for the list ", isolated(from), ".");
    if (await ask({ title: "Remove the entry", content, action: "Remove", act: () => saveEntry(stored, null) })) refresh();
  }

  function suggestForList() {
    suggested.hidden = false;
    showSuggestions(suggestions, { list: list.value }, async (found, alias) => {
      const entry = whole(found.entry);
      const after = { ...entry, aliases: [...entry.aliases, alias] };
      await saveEntry(found.entry, after);
      found.entry = after;
      refresh();
    });
  }

  function turnTo(next) {
    start = next;
    scrollTo(0, 0);
    refresh();
  }

  function enter(parameters, signal) {
    filters.enter(parameters);
    poll(signal, POLL_MS, refresh);
  }

  return { element, enter, keepsPlace: true };
}

function rules({ aliases, exclude, with: needed, match, focus }) {
  const some = (label, values) => values.length && h("span", {}, label,
    values.slice(0, 6).map((value, place) => [place && ", ", isolated(value)]),
    values.length > 6 && ` and ${number(values.length - 6)} more`,
  );
  return [
    some("Also ", aliases),
    some("Not inside ", exclude),
    some("Only with ", needed),
    h("span", {}, { forms: "Any form", exact: "This spelling", case: "This spelling and case" }[match]),
    focus && h("span", {}, "First in summaries"),
  ];
}

function hitsOverTime({ hits, since, step }) {
  const [seconds, unit] = UNITS.find(([each]) => step >= each);
  const length = counted(Math.round(step / seconds), unit);
  return [
    h("h2", {}, `${counted(sum(hits), "document")} with a hit`),
    columns(hits, "Documents with a hit, over time"),
    h("p.axis", {}, time(since), h("span", {}, `Up to ${number(Math.max(...hits))} in ${length}`), h("span", {}, "Now")),
    status.latest?.skipped && notice("warn", "The console has skipped summaries to keep up, so it did not count every hit."),
  ];
}

function whyEmpty({ error, lists, matched }) {
  if (error) return ["The watchlists cannot be shown", error.message];
  if (!Object.keys(lists).length) return ["Nothing is watched yet", "Add an entry here, or a whole table with “muse-stream watchlist set”."];
  return matched ? null : ["No entry matches", "No name or alias in this list has that text."];
}

function sum(counts) {
  return counts.reduce((total, count) => total + count, 0);
}
