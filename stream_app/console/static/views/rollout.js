// The read-only parts of the models view.

import { bar } from "../parts/bars.js";
import { h, notice, table } from "../parts/dom.js";
import { asSentence, capitalized, counted, isolated, modelName, number, percent, scriptName, time } from "../parts/text.js";

const WHOLE = { low: 0, width: 1 };

/** Each model's tags. A role counts as in use only where a worker runs it. */
export function rolesOf({ usual, canary, shadow, routes }) {
  const roles = [[usual, "Default"], [canary, "Canary"], [shadow, "Shadow"], ...routes.map((each) => [each, "Routed"])];
  const tags = roles.filter(([role]) => role).flatMap(([role, name]) => [
    ...role.running.map(([model]) => ({ model, name, kind: "good" })),
    role.refused && { model: role.model, name: "Refused", kind: "bad" },
    role.model && !role.refused && !runners(role) && { model: role.model, name: "Waiting", kind: "hit" },
  ]);
  return [...new Map(tags.filter(Boolean).map((tag) => [`${tag.name} ${tag.model}`, tag])).values()];
}

/** How many workers run the model that the role should have. */
export function runners({ model, running }) {
  return running.find(([each]) => each === model)?.[1] ?? 0;
}

export function defaultCard({ usual, previous }) {
  let origin = "None was activated, so each worker runs the model that it was started with.";
  if (usual.model) origin = previous ? ["It replaced ", modelName(previous), "."] : "It is the first to be activated.";
  return [running(usual), shortfall(usual) || h("p.muted.small", {}, origin), handled(usual)];
}

export function canaryCard(canary) {
  if (!canary) return none("Try a model on a share of the documents with ", "model canary");
  const share = [bar(canary.share, WHOLE), h("p.muted.small", {}, `Takes ${percent(canary.share)} of the documents.`)];
  return [running(canary), shortfall(canary), runners(canary) && share, handled(canary)];
}

export function shadowCard(shadow) {
  if (!shadow) return none("Compare a model without sending its output with ", "model shadow");
  const share = shadow.agreement !== null && [
    bar(shadow.agreement, WHOLE),
    h("p.muted.small", {}, `Agrees on ${percent(shadow.agreement)} of the default's sentences.`),
  ];
  return [running(shadow), shortfall(shadow), share, handled(shadow)];
}

export function workersTable(workers) {
  if (!workers.length) return h("p.muted.small", {}, "None.");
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
  return table(["By", "Value", "Model", "Documents", "Failures"], routes.map((route) => [
    fields[route.by],
    isolated(route.by === "script" ? `${scriptName(route.value)} (${route.value})` : route.value),
    [route.running.map(([model]) => h("p", {}, modelName(model))), shortfall(route)],
    route.handled ? number(route.handled.documents) : "–",
    route.handled ? number(route.handled.failures) : "–",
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

function running({ running, live }) {
  if (!running.length) return h("p.big.muted", {}, "Not running");
  return running.map(([model, workers]) => h("p.big", {},
    modelName(model), " ", h("span.muted.small", {}, onWorkers(workers, live)),
  ));
}

/** Says so if the log asks for a model that not every worker runs. */
function shortfall(role) {
  const { model, live, refused } = role;
  if (!model || (live && runners(role) === live)) return null;
  if (refused) return notice("bad", modelName(model), ` was refused ${onWorkers(refused, live)}.`);
  return notice("warn", modelName(model), live
    ? ` is not yet running ${onWorkers(live - runners(role), live)}.`
    : " is waiting for a worker.");
}

function onWorkers(count, live) {
  return `on ${count === live ? "" : `${number(count)} of `}${counted(live, "worker")}`;
}

function handled({ handled }) {
  return handled && h("p.handled.small", { title: "By the live workers, since the models in use last changed" },
    counted(handled.documents, "document"), " · ",
    h(handled.failures ? "span.tag.bad" : "span", {}, counted(handled.failures, "failure")),
  );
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
    shadow && ["shadow ", modelName(shadow.model)],
    ...routes.map(({ by, value, model }) => [`${by} `, isolated(value), ": ", modelName(model)]),
    watchlist_terms && `a watchlist of ${counted(watchlist_terms, "term")}`,
  ].filter(Boolean);
  return lines.length ? lines.map((line) => h("p", {}, line)) : h("span.muted", {}, "Nothing else");
}

function workerState({ behind, silent_since, refusals, warnings }) {
  if (silent_since) return [h("span.tag.bad", {}, "Not reporting"), h("p.small.muted", {}, "since ", time(silent_since))];
  const problems = [...refusals.map(({ offset, reason }) => `Refused offset ${offset}: ${reason}`), ...warnings];
  const settled = problems.length ? h("span.tag.hit", {}, "Has warnings") : h("span.tag.good", {}, "Up to date");
  return [
    behind ? h("span.tag", {}, "Switching") : settled,
    problems.map((problem) => h("p.small.muted", {}, isolated(problem))),
  ];
}
