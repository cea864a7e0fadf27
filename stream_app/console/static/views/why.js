// Why this summary: chooses the document and the models.

import { read } from "../parts/api.js";
import { empty, field, fill, h, link, notice, pageTop } from "../parts/dom.js";
import { fillPicker } from "../parts/model-picker.js";
import { status } from "../parts/status.js";
import { explanation } from "./explanation.js";
import { sendToMarking } from "./marking-queue.js";

const FORMATS = { text: "Plain text", html: "HTML", record: "A record, as on the topic" };

export function whyView() {
  const text = h("textarea", { rows: 7, required: true, dir: "auto", placeholder: "Paste a document in any language" });
  const title = h("input", { dir: "auto" });
  const format = h("select", {}, Object.entries(FORMATS).map(([value, name]) => h("option", { value }, name)));
  const paste = h("form.panel.paste", { onsubmit },
    field("Document", text),
    h("div.row", {}, field("Title, if it has one", title), field("Format", format), h("button.primary", {}, "Explain")),
  );
  const model = h("select", { onchange: () => go({ model: model.value }) });
  const other = h("select", { onchange: () => go({ other: other.value }) });
  const pickers = h("div.row.pickers", {}, field("Model", model), field("Compare with", other));
  const lead = h("span");
  const result = h("div.result");
  const element = h("div.why", {},
    pageTop("Why this summary", lead, pickers),
    paste,
    result,
  );

  let asked = {};
  let pasted = null;
  let shownItem;
  let visit;

  function go(changes) {
    location.hash = link("why", { ...asked, ...changes });
  }

  function onsubmit(event) {
    event.preventDefault();
    pasted = { text: text.value, title: title.value, format: format.value };
    explain(visit).then(() => result.scrollIntoView({ block: "start" }));
  }

  async function explain(signal) {
    const { item, ...models } = asked;
    result.ariaBusy = "true";
    if (!result.firstChild) fill(result, h("p.muted.loading", {}, "Reading the document…"));
    try {
      const body = { ...(item ? { item } : pasted), ...models };
      const answer = await read("explain", { body, signal });
      const mark = item && h("button", { onclick: () => sendToMarking(item) }, "Mark this document");
      fill(result, explanation(answer, mark));
      return answer.columns[0].model;
    } catch (error) {
      if (!signal.aborted) showProblem(error, signal);
    } finally {
      if (!signal.aborted) result.ariaBusy = null;
    }
  }

  function showProblem(error, signal) {
    if (!asked.item) return fill(result, notice("bad", error.message));
    const again = h("button", { onclick: () => load(signal) }, "Try again");
    const title = error.code === "gone" ? "This document is gone" : "This summary cannot be explained";
    const instead = h("a.button", { href: link("why") }, "Paste a document");
    fill(result, empty(title, error.message, error.code !== "gone" && again, instead));
    if (error.code === "no_broker") retryWhenUp(signal);
  }

  function retryWhenUp(signal) {
    const retry = () => (status.latest?.up ? load(signal) : retryWhenUp(signal));
    status.addEventListener("change", retry, { signal, once: true });
  }

  async function load(signal) {
    const listing = read("models", { signal }).catch(() => ({ published: [], built_in: [] }));
    const explained = asked.item || pasted ? await explain(signal) : null;
    const models = await listing;
    if (signal.aborted) return;
    fillPicker(model, models, explained ?? (asked.model || models.default));
    fillPicker(other, models, asked.other, "No other model");
  }

  function enter(parameters, signal) {
    asked = Object.fromEntries(["item", "model", "other"].map((name) => [name, parameters.get(name) ?? ""]));
    visit = signal;
    if (shownItem !== (shownItem = asked.item)) fill(result).ariaBusy = null;
    paste.hidden = Boolean(asked.item);
    fill(lead, asked.item
      ? ["A summary from the feed. You can also ", h("a", { href: link("why") }, "paste a document"), "."]
      : ["Paste a document, or open a headline in the ", h("a", { href: link("feed") }, "live feed"), "."]);
    load(signal);
  }

  return { element, enter };
}
