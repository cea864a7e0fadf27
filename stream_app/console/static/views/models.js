// Models: what is in use, who runs it, each model's weights, and the history.

import { change, poll, read } from "../parts/api.js";
import { barChart } from "../parts/bars.js";
import { ask, toast } from "../parts/dialogs.js";
import { choice, empty, field, fill, h, link, notice, pageTop, panel, whenChanged } from "../parts/dom.js";
import { asSentence, isolated, modelName } from "../parts/text.js";
import { canaryCard, defaultCard, historyTable, rolesOf, routesTable, runners, shadowCard, workersTable } from "./rollout.js";
import { examplesPanel } from "./trial-examples.js";

const POLL_MS = 1500;

export function modelsView() {
  const [problem, usual, canary, shadow, list, detail, workers, routes, history] = Array.from({ length: 9 }, () => h("div"));
  const problems = h("div.problems");
  const examples = {
    canary: examplesPanel("The canary beside the default"),
    shadow: examplesPanel("Where the shadow disagrees"),
  };
  const rollBack = h("button", { onclick: confirmRollback }, "Roll back");
  const body = h("div.stack", { hidden: true },
    problems,
    h("div.roles", {}, panel("Default", usual, rollBack), panel("Canary", canary), panel("Shadow", shadow)),
    examples.canary.element,
    examples.shadow.element,
    h("section.panel.catalog", {}, list, detail),
    panel("Workers", workers),
    panel("Routes", routes),
    panel("History", history),
  );
  const element = h("div.models", {},
    pageTop("Models", "A change reaches every worker while it runs, and is kept in the history."),
    problem,
    body,
  );
  const activate = h("button.primary", { onclick: confirmActivation }, "Activate");
  const into = (target, draw) => (data) => fillIfChanged(target, draw(data));
  const show = {
    problem: into(problem, (message) => message && empty("The models cannot be shown", message)),
    problems: into(problems, (texts) => texts.map((text) => notice("bad", isolated(asSentence(text))))),
    usual: into(usual, defaultCard),
    canary: into(canary, canaryCard),
    shadow: into(shadow, shadowCard),
    list: whenChanged(drawList),
    workers: into(workers, workersTable),
    routes: into(routes, routesTable),
    history: into(history, historyTable),
  };

  let rollout;
  let chosen;
  let drawn;

  async function refresh(signal) {
    const [latest, models] = await Promise.all([read("rollout", { signal }), read("models", { signal })]);
    rollout = latest;
    chosen ||= models.default;
    show.problem(null);
    body.hidden = false;
    show.problems(rollout.problems);
    show.usual(rollout);
    rollBack.hidden = !rollout.default;
    for (const role of ["canary", "shadow"]) {
      show[role](rollout[role]);
      examples[role].update(rollout[role], models.default);
    }
    show.list({ ...models, chosen, roles: rolesOf(rollout) });
    show.workers(rollout.workers);
    show.routes(rollout.routes);
    show.history({ history: rollout.history, gap: rollout.gap });
    if (drawn !== chosen) await drawDetail(chosen, signal);
    activate.disabled = drawn === rollout.default;
    fill(activate, activate.disabled ? activation(rollout.usual) : "Activate");
  }

  function drawList({ published, built_in, chosen, roles }) {
    const hadFocus = list.contains(document.activeElement);
    const entry = (id) => choice(link("models", { model: id }), id === chosen,
      modelName(id),
      h("span.tags", {}, roles.filter(({ model }) => model === id).map(({ name, kind }) => h(`span.tag.${kind}`, {}, name))),
    );
    const group = (title, ids) => ids.length && [h("h3", {}, title), h("ul.choices", {}, ids.map(entry))];
    fill(list, h("nav", { "aria-label": "Models" }, group("Published", published), group("Built in", built_in)));
    if (hadFocus) list.querySelector("[aria-current]")?.focus();
  }

  async function drawDetail(model, signal) {
    const top = (...actions) => h("header.panel-top", {}, h("h2", {}, modelName(model)), actions);
    try {
      const { description, method, charts } = await read("weights", { query: { model }, signal });
      fill(detail, top(activate),
        description && h("p", { dir: "auto" }, description),
        h("p.muted", {}, method),
        charts.map(({ title, note, bars }) => [h("h3", {}, title), h("p.muted.small", {}, note), barChart(bars)]),
      );
    } catch (error) {
      if (error.code !== "refused") throw error;
      fill(detail, top(), notice("warn", error.message));
    }
    drawn = model;
  }

  function confirmActivation() {
    const text = ["Every worker will use ", modelName(drawn), ", except where a route or the canary applies."];
    confirm("Activate this model?", text, "Activate", "activate", { model: drawn });
  }

  function confirmRollback() {
    const target = rollout.previous ? modelName(rollout.previous) : "the model that each was started with";
    const text = ["The workers will leave ", modelName(rollout.default), " and return to ", target, "."];
    confirm("Roll back?", text, "Roll back", "rollback");
  }

  function confirm(title, text, action, path, fields) {
    const note = h("input", { dir: "auto", maxLength: 200 });
    const replaces = rollout.default;
    ask({
      title,
      action,
      content: [h("p", {}, text), field("A note for the history, if you like", note)],
      async act() {
        const done = await change(path, { ...fields, replaces, note: note.value });
        toast(asSentence(`done: ${done.change}`));
      },
    });
  }

  function enter(parameters, signal) {
    chosen = parameters.get("model");
    poll(signal, POLL_MS, () => refresh(signal), (error) => {
      show.problem(error.message);
      body.hidden = true;
    });
  }

  return { element, enter };
}

function activation(role) {
  if (role.refused) return "Refused";
  return role.live && runners(role) === role.live ? "Active" : "Waiting";
}

/** The counts change at every poll. What looks the same is left alone, and so keeps a selection. */
function fillIfChanged(target, content) {
  const drawn = fill(target.cloneNode(), content);
  if (!drawn.isEqualNode(target)) fill(target, [...drawn.childNodes]);
}
