// Why this summary: chooses the document and the models.

import { read } from "../parts/api.js";
import { empty, field, fill, h, link, notice, pageTop } from "../parts/dom.js";
import { fillPicker } from "../parts/model-picker.js";
import { status } from "../parts/status.js";
import { explanation } from "./explanation.js";
import { sendToMarking } from "./marking-queue.js";
import { pasteForm } from "./paste.js";

const NAMES = ["item", "example", "pasted", "model", "other"];
const FINAL_PROBLEMS = { gone: "This document is gone", bad_link: "This link is not valid" };

export function whyView() {
  const paste = pasteForm(explainPasted);
  paste.element.addEventListener("input", () => (edited.hidden = !result.querySelector(".summaries")));
  const edited = Object.assign(notice("warn", "The form has changed. Press Explain to see the result."), { hidden: true });
  const model = h("select", { onchange: () => go({ model: model.value }) });
  const other = h("select", { onchange: () => go({ other: other.value }) });
  const pickers = h("div.row.pickers", {}, field("Model", model), field("Compare with", other));
  const lead = h("span");
  const result = h("div.result");
  paste.element.append(edited);
  const element = h("div.why", {},
    pageTop("Why this summary", lead, pickers),
    paste.element,
    result,
  );

  let asked = {};
  let shown;
  let visit;

  function go(changes) {
    location.hash = link("why", { ...asked, ...changes });
  }

  function isFromStream() {
    return Boolean(asked.item || asked.example);
  }

  /** The document that the address names, in the form that the server takes. */
  function subject() {
    if (isFromStream()) return asked.item ? { item: asked.item } : { example: asked.example };
    return asked.pasted === paste.id && paste.values().text ? paste.values() : null;
  }

  function explainPasted() {
    shown = asked.pasted = paste.id;
    history.replaceState(null, "", link("why", asked));
    explain(visit).then(() => result.scrollIntoView({ block: "start" }));
  }

  async function explain(signal) {
    const { item, model, other } = asked;
    edited.hidden = true;
    result.ariaBusy = "true";
    if (!result.firstChild) fill(result, h("p.muted.loading", {}, "Reading the document…"));
    try {
      const body = { ...subject(), model, other };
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
    if (!isFromStream()) return fill(result, notice("bad", error.message));
    const again = h("button", { onclick: () => load(signal) }, "Try again");
    const title = FINAL_PROBLEMS[error.code] ?? "This summary cannot be explained";
    const instead = h("a.button", { href: link("why") }, "Paste a document");
    fill(result, empty(title, error.message, !FINAL_PROBLEMS[error.code] && again, instead));
    if (error.code === "no_broker") retryWhenUp(signal);
  }

  function retryWhenUp(signal) {
    const retry = () => (status.latest?.up ? load(signal) : retryWhenUp(signal));
    status.addEventListener("change", retry, { signal, once: true });
  }

  async function load(signal) {
    const listing = read("models", { signal }).catch(() => ({ published: [], built_in: [] }));
    const explained = subject() ? await explain(signal) : null;
    const models = await listing;
    if (signal.aborted) return;
    fillPicker(model, models, explained ?? (asked.model || models.default));
    fillPicker(other, models, asked.other, "No other model");
  }

  function enter(parameters, signal) {
    asked = Object.fromEntries(NAMES.map((name) => [name, parameters.get(name) ?? ""]));
    visit = signal;
    if (shown !== (shown = asked.item || asked.example || asked.pasted)) fill(result).ariaBusy = null;
    if (asked.pasted && !subject()) {
      fill(result, notice("warn", "This address is for a pasted document, which stays in the tab where it was pasted. ",
        "Paste it here to see it again."));
    }
    edited.hidden = true;
    paste.element.hidden = isFromStream();
    fill(lead, isFromStream()
      ? ["A document from the stream. You can also ", h("a", { href: link("why") }, "paste a document"), "."]
      : ["Paste a document, or open a headline in the ", h("a", { href: link("feed") }, "live feed"), "."]);
    load(signal);
  }

  return { element, enter };
}
