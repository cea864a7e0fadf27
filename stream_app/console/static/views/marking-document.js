// One document, whose sentences are chosen by click or key. Every choice is saved as it is made.

import { change, read } from "../parts/api.js";
import { ask } from "../parts/dialogs.js";
import { arrowKeys, fill, h, notice } from "../parts/dom.js";
import { counted, isolated, scriptName, written } from "../parts/text.js";

const UNSPACED = ["Hani", "Jpan"];
const ADVICE = "Read it all, then click sentences or use ↑ ↓ and Space. Skip quotations, repeats and fine detail.";
const FINISHED = "This extract is finished. Edit makes it a draft, which is not exported until you finish it again.";
const METER_ROOM = 1.25;
const DRAG_PIXELS = 5;

export function markingDocument(document, place, { onSaved, onLeft }) {
  const { least, most, sentences } = document;
  const boxes = sentences.map((sentence, index) => h("span.pick", {
    role: "checkbox",
    tabIndex: index ? -1 : 0,
    title: counted(sentence.words, "word"),
    onclick: (event) => onSentenceClick(event, index),
    onmousedown: (event) => (pressed = event),
    onkeydown: clickOnSpace,
    onfocus: () => boxes.forEach((box, other) => (box.tabIndex = other === index ? 0 : -1)),
  }, sentence.text));
  const count = h("p.count", { role: "status" });
  const meter = h("div.meter", { "--least": least / most / METER_ROOM, "--most": 1 / METER_ROOM }, h("span"));
  const problem = h("div");
  const finish = h("button.primary", { onclick: (event) => event.detail <= 1 && finishOrEdit() });
  const remove = h("button.quiet", { onclick: confirmRemoval }, "Remove");
  const removal = h("div.notice.warn.row", {},
    "This document was removed for every assessor.",
    h("button", { onclick: () => send("restore", { key: place.key }).then(onSaved) }, "Restore"),
    h("button", { onclick: onLeft }, "Next document"),
  );
  const guidance = h("p.advice.muted.small");
  const prose = h("div.prose", { role: "group", tabIndex: -1, "aria-label": "Sentences" }, paragraphs(document, boxes));
  const element = h("article.panel.sheet", {},
    h("header.panel-top", {},
      h("p.facts", {},
        document.source && h("strong", {}, isolated(document.source)),
        h("span", {}, scriptName(document.script)),
        h("span", {}, counted(wordsIn(sentences.keys()), "word")),
      ),
      remove,
    ),
    removal,
    document.title && written("h2.title", document, document.title),
    arrowKeys(prose, ".pick"),
    guidance,
    h("footer.tally", {}, problem, h("div.row.spread", {}, h("div.gauge", {}, count, meter), finish)),
  );

  let saved = document;
  let chosen = new Set(saved.chosen);
  let saving = Promise.resolve();
  let unsaved = 0;
  let edits = 0;
  let busy = false; // while an extract is being finished or opened again
  let pressed = {}; // where the mouse button went down
  let clicked = null; // the sentence that the first click of a double click changed

  function wordsIn(indices) {
    return [...indices].reduce((sum, index) => sum + sentences[index].words, 0);
  }

  function draw() {
    const words = wordsIn(chosen);
    const fits = chosen.size > 0 && least <= words && words <= most;
    const state = words > most ? "over" : fits ? "fits" : "under";
    const advice = {
      under: `${least - words} more needed`,
      fits: "within the limits",
      over: `${words - most} too many`,
    };
    boxes.forEach((box, index) => Object.assign(box, { ariaChecked: chosen.has(index), ariaReadOnly: isLocked() }));
    fill(guidance, saved.finished ? FINISHED : ADVICE);
    fill(count, h("strong", {}, counted(words, "word")), ` of ${least} to ${most} · `, h("span", {}, saved.finished ? "finished" : advice[state]));
    meter.style.setProperty("--size", Math.min(1, words / most / METER_ROOM));
    meter.dataset.state = state;
    fill(finish, saved.finished ? "Edit" : "Finish").ariaDisabled = (fits || saved.finished) && !busy ? null : "true";
    remove.hidden = chosen.size > 0 || saved.removed;
    removal.hidden = !saved.removed;
    element.ariaBusy = unsaved ? "true" : null;
  }

  function isLocked() {
    return saved.finished || saved.removed || busy;
  }

  /** Selecting text changes no mark: a drag is no click, and a double click takes back its first half. */
  function onSentenceClick(event, sentence) {
    const isDrag = event.detail === 1 && Math.hypot(event.x - pressed.x, event.y - pressed.y) > DRAG_PIXELS;
    const isFirst = event.detail <= 1 && !isDrag;
    if (!isLocked() && (isFirst || (event.detail === 2 && clicked === sentence))) toggle(sentence);
    clicked = isFirst ? sentence : null;
  }

  function toggle(sentence) {
    if (!chosen.delete(sentence)) chosen.add(sentence);
    send("choose", { ...place, sentence, chosen: chosen.has(sentence) }).then(onSaved);
  }

  async function finishOrEdit() {
    if (finish.ariaDisabled) return;
    const isEdit = saved.finished;
    busy = true;
    const isSaved = await (isEdit ? send("reopen", place) : send("finish", { ...place, chosen: [...chosen] }));
    if (isSaved && !isEdit) return onLeft();
    busy = false;
    draw();
    onSaved();
  }

  function confirmRemoval() {
    ask({
      title: "Remove this document?",
      content: h("p", {}, "It leaves the list of every assessor. Anyone can restore it from the list of removed ones."),
      action: "Remove for everyone",
      async act() {
        edits++;
        settle(await change("marking/remove", { key: place.key }));
        onSaved();
      },
    });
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
      settle(answer);
      return Boolean(answer);
    });
    return saving;
  }

  function settle(news) {
    saved = { ...saved, ...news };
    if (!unsaved) chosen = new Set(saved.chosen);
    draw();
  }

  async function refresh() {
    const before = edits;
    const extract = unsaved ? null : await read("marking/sheet", { query: place }).catch(() => null);
    if (extract && edits === before) settle(extract);
  }

  draw();
  // The focus goes to no sentence, or a key pressed twice on Finish would mark one.
  return { element, refresh, focus: () => prose.focus({ preventScroll: true }) };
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
