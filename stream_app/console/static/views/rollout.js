// The read-only parts of the models view.

import { bar } from "../parts/bars.js";
import { h, notice, panel, table } from "../parts/dom.js";
import { asSentence, capitalized, counted, isolated, modelName, percent, scriptName, time } from "../parts/text.js";

const WHOLE = { low: 0, width: 1 };

export function rolesOf({ canary, shadow, routes }, usual) {
  const routed = routes.map((route) => [route.model, "Routed"]);
  return [[usual, "Default"], [canary?.model, "Canary"], [shadow?.model, "Shadow"], ...routed];
}

export function trials({ canary, shadow }) {
  return [
    panel("Canary", canary
      ? trial(canary.model, canary.share, `Takes ${percent(canary.share)} of the documents.`)
      : none("Try a model on a share of the documents with ", "model canary")),
    panel("Shadow", shadow
      ? trial(shadow.model, shadow.agreement ?? 0, agreement(shadow))
      : none("Compare a model without sending its output with ", "model shadow")),
  ];
}

export function workersTable(workers) {
  if (!workers.length) return notice("warn", "No worker is running. Documents wait on their topic until one starts.");
  return table(["Worker", "Default", "Also runs", "State"], workers.map((worker) => [
    h("code", {}, isolated(worker.worker)),
    modelName(worker.model),
    alsoRuns(worker),
    workerState(worker),
  ]));
}

export function routesTable(routes) {
  if (!routes.length) return hint("None. Give a source, language or script a model of its own with ", "model route");
  const fields = { source: "Source", lang: "Language", script: "Script" };
  return table(["By", "Value", "Model"], routes.map(({ by, value, model }) => [
    fields[by],
    isolated(by === "script" ? `${scriptName(value)} (${value})` : value),
    modelName(model),
  ]));
}

export function historyTable({ history, gap }) {
  if (!history.length && !gap) return hint("Nothing has changed yet. Add a model of your own with ", "model publish");
  const rows = history.map(({ timestamp_ms, change, refused, note }) => [
    time(timestamp_ms),
    refused ? [h("span.tag.bad", {}, "Refused"), " ", isolated(refused)] : h("span", {}, capitalized(change)),
    note && isolated(note),
  ]);
  return [
    gap && notice("warn", asSentence(gap)),
    h("div.scrolls", { tabIndex: 0, role: "region", "aria-label": "History" }, table(["When", "Change", "Note"], rows)),
  ];
}

function trial(model, share, text) {
  return [h("p.big", {}, modelName(model)), bar(share, WHOLE), h("p.muted.small", {}, text)];
}

function agreement({ agreement, documents }) {
  if (agreement === null) return "It has seen no document yet.";
  return `Agrees on ${percent(agreement)} of the chosen sentences, over ${counted(documents, "document")}.`;
}

function none(text, command) {
  return [h("p.big.muted", {}, "None"), hint(text, command)];
}

function hint(text, command) {
  return h("p.muted.small", {}, text, h("code", {}, `muse-stream ${command}`), ".");
}

function alsoRuns({ canary, shadow, routes, watchlist_terms }) {
  const lines = [
    canary && ["canary ", modelName(canary.model)],
    shadow && ["shadow ", modelName(shadow)],
    ...routes.map(({ by, value, model }) => [`${by} `, isolated(value), ": ", modelName(model)]),
    watchlist_terms && `a watchlist of ${counted(watchlist_terms, "term")}`,
  ].filter(Boolean);
  return lines.length ? lines.map((line) => h("p", {}, line)) : h("span.muted", {}, "Nothing else");
}

function workerState({ behind, refusals, warnings }) {
  const problems = [...refusals.map(({ offset, reason }) => `Refused offset ${offset}: ${reason}`), ...warnings];
  const settled = problems.length ? h("span.tag.hit", {}, "Has warnings") : h("span.tag.good", {}, "Up to date");
  return [
    behind ? h("span.tag", {}, "Switching") : settled,
    problems.map((problem) => h("p.small.muted", {}, isolated(problem))),
  ];
}
