// Adds or changes an entry, beside what it would hit among recent documents.

import { read } from "../../parts/api.js";
import { debounced, latestOnly, menu } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { field, fill, h, notice } from "../../parts/dom.js";
import { counted, isolated, number } from "../../parts/text.js";
import { example, saveEntry, whole } from "./entries.js";
import { showSuggestions } from "./suggestions.js";

const MATCHES = { forms: "Any inflected form", exact: "This spelling", case: "This spelling and letter case" };

/** `before` is null for a new entry, which goes to `list`. Resolves to true if it was saved. */
export function editEntry(before, list, lists) {
  const entry = whole(before ?? (list ? { list } : {}));
  const lines = (name, placeholder) => h("textarea", { rows: 2, dir: "auto", placeholder, value: entry[name].join("\n") });
  const name = h("input", { required: true, dir: "auto", maxLength: 200, value: entry.name });
  const phrases = {
    aliases: lines("aliases", "One on each line"),
    exclude: lines("exclude", "Phrases, one on each line"),
    with: lines("with", "Words, one on each line"),
  };
  const match = Object.assign(menu("Match", MATCHES), { value: entry.match });
  const listName = h("input", { required: true, dir: "auto", maxLength: 100, value: entry.list });
  const focus = h("input", { type: "checkbox", checked: entry.focus });
  const [trial, suggestions] = [h("div.trial", { role: "status" }), h("div")];
  const refresh = latestOnly(tryEntry, (content) => (fill(trial, content).ariaBusy = null));
  const refreshSoon = debounced(refresh);
  listName.setAttribute("list", "list-names");

  function edited() {
    const values = (area) => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
    return {
      name: name.value.trim(),
      ...Object.fromEntries(Object.entries(phrases).map(([key, area]) => [key, values(area)])),
      match: match.value,
      list: listName.value.trim(),
      focus: focus.checked,
    };
  }

  async function tryEntry() {
    const after = edited();
    if (!after.name) return h("p.muted", {}, "Type a name to see what it would hit among recent documents.");
    const answer = read("watchlists/trial", { body: { before, after } });
    return answer.then((hits) => outcome(hits, before !== null), (error) => notice("bad", error.message));
  }

  function oninput() {
    trial.ariaBusy = "true";
    refreshSoon();
  }

  function suggest() {
    if (!name.reportValidity()) return;
    showSuggestions(suggestions, { entry: edited() }, (_, alias) => {
      phrases.aliases.value = [...edited().aliases, alias].join("\n");
      oninput();
    });
  }

  fill(trial, h("p.muted", {}, "Reading recent documents…"));
  refresh();
  return ask({
    title: before === null ? "Add an entry" : "Edit the entry",
    content: h("div.entry-editor", {},
      h("div.stack", { oninput },
        field("Name", name),
        field("Aliases", phrases.aliases),
        field("Not inside", phrases.exclude),
        field("Only in documents with one of", phrases.with),
        h("div.pair", {}, field("Match", match), field("List", listName)),
        h("datalist", { id: "list-names" }, lists.map((value) => h("option", { value }))),
        h("label.check", {}, focus, "Put its sentences first in summaries"),
      ),
      h("div.stack.findings", {},
        trial,
        h("div", {}, h("button", { type: "button", onclick: suggest }, "Suggest aliases")),
        suggestions,
      ),
    ),
    action: "Save",
    act: () => saveEntry(before, edited()),
  });
}

function outcome({ documents, warnings, kept, gained, lost }, isChange) {
  const hit = `Hits ${number(kept.documents + gained.documents)} of ${counted(documents, "recent document")}`;
  const groups = isChange ? [["Newly hit", gained], ["No longer hit", lost], ["Hit as before", kept]] : [["", gained]];
  return [
    h("p.verdict", {}, documents ? hit : "There are no recent documents to try it on"),
    warnings.map((warning) => notice("warn", isolated(warning))),
    groups.map(([title, hits]) => hits.documents && h(hits === lost ? "section.lost" : "section", {},
      title && h("h3", {}, `${title}: ${counted(hits.documents, "document")}`),
      hits.forms.map(({ form, hits: count, examples }) => h("div.form", {},
        h("p", {}, h("strong", {}, isolated(form)), h("span.muted", {}, ` · ${counted(count, "mention")}`)),
        examples.map((text) => example(text, form)),
      )),
      hits.more_forms && h("p.muted.small", {}, `And ${counted(hits.more_forms, "more form")}.`),
    )),
  ];
}
