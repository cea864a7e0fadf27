// One document, whose sentences are chosen by click or key. Every choice is saved as it is made.

import { change, read } from "../parts/api.js";
import { arrowKeys, fill, h, notice } from "../parts/dom.js";
import { counted, isolated, scriptName, written } from "../parts/text.js";

const UNSPACED = ["Hani", "Jpan"];
const ADVICE = "Read it all, then click sentences or use ↑ ↓ and Space. Skip quotations, repeats and fine detail.";
const METER_ROOM = 1.25;

export function markingDocument(document, place, { onSaved, onLeft }) {
  const { least, most, sentences } = document;
  const boxes = sentences.map((sentence, index) => h("span.pick", {
    role: "checkbox",
    tabIndex: index ? -1 : 0,
    title: counted(sentence.words, "word"),
    onclick: () => toggle(index),
    onkeydown: clickOnSpace,
    onfocus: () => boxes.forEach((box, other) => (box.tabIndex = other === index ? 0 : -1)),
  }, sentence.text));
  const count = h("p.count", { role: "status" });
  const meter = h("div.meter", { "--least": least / most / METER_ROOM, "--most": 1 / METER_ROOM }, h("span"));
  const problem = h("div");
  const finish = h("button.primary", { onclick: finishExtract });
  const remove = h("button.quiet", { onclick: () => leave("remove", { key: place.key }) }, "Remove");
  const element = h("article.panel.sheet", {},
    h("header.panel-top", {},
      h("p.facts", {},
        document.source && h("strong", {}, isolated(document.source)),
        h("span", {}, scriptName(document.script)),
        h("span", {}, counted(wordsIn(sentences.keys()), "word")),
      ),
      remove,
    ),
    document.title && written("h2.title", document, document.title),
    arrowKeys(h("div.prose", { role: "group", "aria-label": "Sentences" }, paragraphs(document, boxes)), ".pick"),
    h("p.advice.muted.small", {}, ADVICE),
    h("footer.tally", {}, problem, h("div.row.spread", {}, h("div.gauge", {}, count, meter), finish)),
  );

  let saved = document;
  let chosen = new Set(saved.chosen);
  let saving = Promise.resolve();
  let unsaved = 0;
  let edits = 0;
  let leaving = false;

  function wordsIn(indices) {
    return [...indices].reduce((sum, index) => sum + sentences[index].words, 0);
  }

  function draw() {
    const words = wordsIn(chosen);
    const fits = chosen.size > 0 && least <= words && words <= most;
    const isFinished = saved.finished && !unsaved;
    const state = words > most ? "over" : fits ? "fits" : "under";
    const advice = {
      under: `${least - words} more needed`,
      fits: "within the limits",
      over: `${words - most} too many`,
    };
    boxes.forEach((box, index) => (box.ariaChecked = chosen.has(index)));
    fill(count, h("strong", {}, counted(words, "word")), ` of ${least} to ${most} · `, h("span", {}, advice[state]));
    meter.style.setProperty("--size", Math.min(1, words / most / METER_ROOM));
    meter.dataset.state = state;
    fill(finish, isFinished ? "Finished" : "Finish").ariaDisabled = fits && !isFinished && !leaving ? null : "true";
    remove.hidden = chosen.size > 0;
    element.ariaBusy = unsaved ? "true" : null;
  }

  function toggle(sentence) {
    if (!chosen.delete(sentence)) chosen.add(sentence);
    send("choose", { ...place, sentence, chosen: chosen.has(sentence) }).then(onSaved);
  }

  function finishExtract() {
    if (!finish.ariaDisabled) leave("finish", { ...place, chosen: [...chosen] });
  }

  async function leave(path, body) {
    leaving = true;
    if (await send(path, body)) return onLeft();
    leaving = false;
    draw();
    refresh();
  }

  /** Saves the choices in order, one at a time. The last response includes other tabs' changes. */
  function send(path, body) {
    unsaved++;
    edits++;
    if (unsaved === 1) fill(problem);
    draw();
    saving = saving.then(async () => {
      const answer = await change(`marking/${path}`, body).catch((error) => {
        fill(problem, notice("bad", "Not saved. ", error.message));
      });
      unsaved--;
      settle(answer?.chosen ? answer : saved);
      return Boolean(answer);
    });
    return saving;
  }

  function settle(extract) {
    saved = extract;
    if (!unsaved) chosen = new Set(saved.chosen);
    draw();
  }

  async function refresh() {
    const before = edits;
    const extract = unsaved ? null : await read("marking/sheet", { query: place }).catch(() => null);
    if (extract && edits === before) settle(extract);
  }

  draw();
  return { element, refresh, focus: () => boxes[0].focus({ preventScroll: true }) };
}

function clickOnSpace(event) {
  if (![" ", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (!event.repeat) event.target.click();
}

function paragraphs(document, boxes) {
  const gap = UNSPACED.includes(document.script) ? "" : " ";
  const groups = Map.groupBy(boxes, (_, index) => document.sentences[index].paragraph);
  return [...groups.values()].map((group) => written("p", document, group.map((box) => [box, gap])));
}
