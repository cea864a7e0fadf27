// A canary's or a shadow's summaries of recent documents, beside the default's.

import { read } from "../parts/api.js";
import { fill, h, link, notice } from "../parts/dom.js";
import { isolated, modelName, written } from "../parts/text.js";

/** The examples stay while they are read. Newer ones come when asked for, or when a model changes. */
export function examplesPanel(title) {
  const list = h("div.stack");
  const newer = h("button", { onclick: load }, "Show newer");
  const element = h("section.panel.examples", { hidden: true, "aria-label": title },
    h("header.panel-top", {}, h("h2", {}, title), newer),
    list,
  );
  let latest;
  let shown;

  async function load() {
    const asked = (shown = latest);
    newer.disabled = true;
    if (!list.firstChild) fill(list, h("p.muted.small", {}, "Reading the documents…"));
    const rows = [];
    for (const example of asked.examples) rows.push(await row({ example, model: asked.usual, other: asked.model }));
    if (shown === asked) fill(list, rows);
  }

  function update(trial, usual) {
    element.hidden = !trial?.examples.length;
    if (element.hidden) {
      shown = null;
      return fill(list);
    }
    latest = { examples: trial.examples, model: trial.model, usual };
    if (shown?.model !== latest.model || shown?.usual !== usual) load();
    else newer.disabled = shown.examples.join() === latest.examples.join();
  }

  return { element, update };
}

/** The summary, with the sentences marked that the other model did not choose. */
function differences({ sentences }, { ranks }) {
  return sentences.map(({ index, text }, place) => [
    place > 0 && " ",
    ranks && !(index in ranks) ? h("span.chosen", {}, text) : text,
  ]);
}

async function row(body) {
  try {
    const { document, columns } = await read("explain", { body });
    return h("article.example", {},
      h("p.facts", {},
        document.title ? written("strong", document, document.title) : isolated(document.id),
        h("a", { href: link("why", body) }, "See why"),
      ),
      h("div.summaries", {}, columns.map((column, place) => h(place ? "div.second" : "div.first", {},
        h("p.facts", {}, h("span", {}, h("span.key"), modelName(column.model))),
        column.problem
          ? notice("warn", "The console cannot load this model: ", column.problem, ".")
          : written("p.summary", document, differences(column, columns[1 - place])),
      ))),
    );
  } catch (error) {
    return notice("warn", error.message);
  }
}
