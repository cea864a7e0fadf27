// Marking: who is marking, which document is open, and the export.

import { change, poll, read } from "../parts/api.js";
import { ask } from "../parts/dialogs.js";
import { empty, field, fill, h, link, pageTop } from "../parts/dom.js";
import { isolated } from "../parts/text.js";
import { assessorsPanel } from "./assessors.js";
import { LISTS, queuePanel } from "./marking-queue.js";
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
  const queue = queuePanel(refresh, turnPage);
  const desk = h("div.desk", {}, page, queue.element);
  const assessors = assessorsPanel(rename);
  const element = h("div.marking", {},
    pageTop("Marking", "Choose the sentences that sum up a document. Your extracts train a model.", who),
    h("div.stack", {}, welcome, desk, assessors.element),
  );

  // Each tab has its own assessor, so that two people can share a browser.
  let assessor = sessionStorage.assessor ?? localStorage.assessor ?? "";
  let key;
  let pages = {}; // where the page of each list starts, as in the address
  let visit;
  let open = null;

  ignoreStrayClicks(element);

  function onsubmit(event) {
    event.preventDefault();
    markAs(name.value);
    element.closest("main").focus();
  }

  function markAs(typed) {
    assessor = sessionStorage.assessor = localStorage.assessor = typed.trim();
    start();
  }

  async function rename(old) {
    const input = h("input", { value: old, required: true, maxLength: 60, dir: "auto" });
    const isDone = await ask({
      title: "Rename an assessor",
      content: [
        h("p", {}, "The marks of ", isolated(old), " move to the new name. If it is in use, the two become one."),
        field("New name", input),
      ],
      action: "Rename",
      act: () => change("marking/rename", { assessor: old, name: input.value }),
    });
    if (isDone && identity(old) === identity(assessor)) markAs(input.value);
    else refresh();
  }

  function turnPage(list, start) {
    pages = { ...pages, [list]: start };
    refresh();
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
      h("button", { onclick: () => rename(assessor) }, "Rename"),
      h("button", { onclick: changeName }, "Switch assessor"),
    ]);
    open = null;
    refresh();
  }

  async function refresh() {
    const [signal, asking, asked] = [visit, assessor, pages];
    assessors.refresh(signal);
    if (!asking) return;
    try {
      const groups = await read("marking/queue", { query: { assessor, ...pages }, signal });
      if (asking !== assessor || asked !== pages) return;
      key ||= groups.open.documents[0]?.key;
      history.replaceState(null, "", link("marking", { document: key, ...pages }));
      queue.draw({ groups, current: key, pages });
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
    open = markingDocument(answer, place, { onSaved: refresh, onLeft: () => (location.hash = link("marking", pages)) });
    fill(page, open.element);
    if (hadFocus) open.focus();
  }

  function enter(parameters, signal) {
    [key, visit] = [parameters.get("document"), signal];
    pages = Object.fromEntries([...parameters].filter(([list, page]) => list in LISTS && /^\d{1,9}$/.test(page)));
    scrollTo(0, 0);
    start();
    setTimeout(() => poll(signal, POLL_MS, refresh), POLL_MS);
  }

  return { element, enter };
}

/** The page may change under a double click. Its second half must not press whatever is there now. */
function ignoreStrayClicks(element) {
  let first; // what the first half pressed, if that was in the document or a dialog
  addEventListener("click", (event) => {
    if (event.detail <= 1) first = event.target.closest(".sheet, dialog") && event.target;
    else if (first && element.contains(event.target) && event.target !== first) {
      event.stopPropagation();
      event.preventDefault();
    }
  }, { capture: true });
}

/** As on the server, a name ignores case and spacing. */
function identity(name) {
  return name.normalize("NFKC").toUpperCase().trim().replace(/\s+/g, " ");
}

function nothingToMark(finished) {
  const feed = h("a.button", { href: link("feed") }, "Go to the live feed");
  return finished
    ? empty("All done", "You have finished every document. Export the corpus below, or add more.", feed)
    : empty("No documents to mark yet", "Press Mark on a summary in the live feed, or add a corpus file.", feed);
}
