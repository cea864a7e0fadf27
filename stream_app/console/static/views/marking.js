// Marking: who is marking, which document is open, and the export.

import { poll, read } from "../parts/api.js";
import { empty, field, fill, h, link, pageTop } from "../parts/dom.js";
import { isolated } from "../parts/text.js";
import { assessorsPanel } from "./assessors.js";
import { queuePanel } from "./marking-queue.js";
import { markingDocument } from "./marking-document.js";

const POLL_MS = 4000;

export function markingView() {
  const name = h("input", { required: true, pattern: ".*\\S.*", maxLength: 60, dir: "auto", autocomplete: "name" });
  const welcome = h("form.empty", { onsubmit },
    h("h2", {}, "Who is marking?"),
    h("p", {}, "Your extracts are kept under your name, and compared with the other assessors'."),
    h("div.row", {}, field("Your name", name), h("button.primary", {}, "Start marking")),
  );
  const who = h("div.row");
  const page = h("div.sheet-place");
  const queue = queuePanel(() => refresh());
  const desk = h("div.desk", {}, page, queue.element);
  const assessors = assessorsPanel();
  const element = h("div.marking", {},
    pageTop("Marking", "Choose the sentences that sum up a document. Your extracts train a model.", who),
    h("div.stack", {}, welcome, desk, assessors.element),
  );

  // Each tab has its own assessor, so that two people can share a browser.
  let assessor = sessionStorage.assessor ?? localStorage.assessor ?? "";
  let key;
  let visit;
  let open = null;

  function onsubmit(event) {
    event.preventDefault();
    assessor = sessionStorage.assessor = localStorage.assessor = name.value.trim();
    start();
    element.closest("main").focus();
  }

  function changeName() {
    name.value = assessor;
    assessor = "";
    start();
    name.select();
  }

  function start() {
    welcome.hidden = Boolean(assessor);
    desk.hidden = !assessor;
    fill(who, assessor && [
      h("p", {}, "Marking as ", h("strong", {}, isolated(assessor))),
      h("button", { onclick: changeName }, "Change"),
    ]);
    open = null;
    refresh();
  }

  async function refresh() {
    const [signal, asking] = [visit, assessor];
    assessors.refresh(signal);
    if (!asking) return;
    try {
      const groups = await read("marking/queue", { query: { assessor }, signal });
      if (asking !== assessor) return;
      key ||= groups.open.documents[0]?.key;
      if (key) history.replaceState(null, "", link("marking", { document: key }));
      queue.draw({ ...groups, current: key });
      if (!key) fill(page, nothingToMark(groups.finished.count));
      else if (open) await open.refresh();
      else await openSheet(signal);
    } catch (error) {
      if (!signal.aborted && !open) fill(page, empty("No document can be shown", error.message));
    }
  }

  async function openSheet(signal) {
    const place = { key, assessor };
    const answer = await read("marking/sheet", { query: place, signal });
    if (open || place.assessor !== assessor) return;
    const hadFocus = page.contains(document.activeElement);
    open = markingDocument(answer, place, { onSaved: refresh, onLeft: () => (location.hash = link("marking")) });
    fill(page, open.element);
    if (hadFocus) open.focus();
  }

  function enter(parameters, signal) {
    [key, visit] = [parameters.get("document"), signal];
    scrollTo(0, 0);
    start();
    setTimeout(() => poll(signal, POLL_MS, refresh), POLL_MS);
  }

  return { element, enter };
}

function nothingToMark(finished) {
  const feed = h("a.button", { href: link("feed") }, "Go to the live feed");
  return finished
    ? empty("All done", "You have finished every document. Export the corpus below, or add more.", feed)
    : empty("No documents to mark yet", "Press Mark on a summary in the live feed, or add a corpus file.", feed);
}
