// The live feed.

import { poll, read } from "../parts/api.js";
import { addressFilters, choices, latestOnly, menu, watchReading } from "../parts/controls.js";
import { toast } from "../parts/dialogs.js";
import { arrowKeys, empty, fill, h, link, whenChanged } from "../parts/dom.js";
import { status } from "../parts/status.js";
import { isolated, keywords, marked, modelName, number, scriptName, time, written } from "../parts/text.js";
import { sendToMarking } from "./marking-queue.js";
import { streamStats } from "./stream-stats.js";

const KEPT_ITEMS = 200;
const POLL_MS = 700;

export function feedView() {
  const text = h("input", {
    type: "search", placeholder: 'Words, or a "phrase"', "aria-label": "Text", dir: "auto", maxLength: 200,
  });
  const [script, source, hits] = [menu("Script"), menu("Source"), h("input", { type: "checkbox" })];
  const pause = h("button.pause", { onclick: () => setPaused(!paused) }, "Pause");
  const note = h("p.feed-note");
  const showNew = h("button.quiet", { onclick: release, hidden: true }, "Show the new");
  const inOrder = h("button.quiet", { onclick: () => setPaused(true, true), hidden: true }, "List all in order");
  const list = arrowKeys(h("ol.items", { "aria-label": "Summaries" }), "h2 a");
  const older = h("button.more", { onclick: showOlder, hidden: true }, "Show older");
  const nothing = h("div");
  const element = h("div.feed", {},
    h("h1.unseen", {}, "Live feed"),
    h("div.stream", {},
      h("div.filters", { role: "search" }, text, script, source, h("label.check", {}, hits, "Watchlist hits"), pause),
      h("div.list-top", {}, note, showNew, inOrder),
      list,
      older,
      nothing,
    ),
    streamStats(),
  );
  const showScripts = choices(script, "All scripts", scriptName);
  const showSources = choices(source, "All sources");
  const showNothing = whenChanged((why) => fill(nothing, why && empty(...why)));
  const filters = addressFilters("feed", { text, script, source, hits }, restart);
  const isBeingRead = watchReading(list);
  const refresh = latestOnly(() => read("feed", { query: { ...filters.values, cursor } }), show);
  const refreshNow = () => refresh().catch(() => {}); // The header reports a console that is down.
  const oldest = () => Number(list.lastChild?.dataset.number);

  let cursor = "";
  let paused = false;
  let wasHeld = false;
  let released = false;
  let lastSampled = 0; // The list has gaps for as long as it holds an item of this number or less.

  function show(page) {
    showScripts(page.scripts);
    showSources(page.sources);
    const held = Boolean(cursor) && !released && (paused || isBeingRead());
    const isSample = page.matched > page.items.length || page.missed > 0;
    // What came during a pause is not sampled: the list starts again, and the rest is under "Show older".
    if (!held && wasHeld && isSample) return restart();
    [wasHeld, released] = [held, false];
    if (!held) add(page, isSample);
    describe(page, held);
  }

  function add(page, isSample) {
    if (!page.continues) {
      fill(list);
      lastSampled = 0;
    }
    if (isSample) lastSampled = Number(page.cursor.split(":")[1]);
    cursor = page.cursor;
    list.prepend(...page.items.map(card));
    while (page.items.length && list.childElementCount > KEPT_ITEMS) list.lastChild.remove();
  }

  function describe({ total, matched, missed }, held) {
    const shown = list.childElementCount;
    const waiting = held ? matched : 0;
    const hasGaps = oldest() <= lastSampled;
    const more = total - waiting - shown;
    const parts = [
      paused ? "Paused" : waiting ? "Held" : "Newest first",
      waiting && `${number(waiting)}${missed ? " or more" : ""} new`,
      shown && (more > 0 ? `Showing ${number(shown)} of ${number(shown + more)}` : `Showing all ${number(shown)}`),
      hasGaps && "A sample, with watchlist hits first",
    ];
    fill(note, parts.filter(Boolean).join(" · ")).dataset.state = hasGaps ? "sampling" : waiting ? "held" : "live";
    [showNew.hidden, inOrder.hidden, older.hidden] = [!waiting || hasGaps, !hasGaps, more <= 0 || hasGaps];
    showNothing(shown ? null : whyEmpty(Object.keys(filters.values).length > 0));
  }

  async function showOlder() {
    const last = list.lastChild;
    try {
      const items = await read("feed/older", { query: { ...filters.values, before: oldest() } });
      if (list.lastChild === last) list.append(...items.map(card));
      await refresh();
    } catch (error) {
      toast(error.message);
    }
  }

  function restart() {
    [cursor, wasHeld] = ["", false];
    scrollTo(0, 0);
    refreshNow();
  }

  function release() {
    released = true;
    scrollTo(0, 0);
    refreshNow();
  }

  function setPaused(wanted, fromNewest) {
    paused = wanted;
    fill(pause, paused ? "Resume" : "Pause").classList.toggle("primary", paused);
    (fromNewest ? restart : paused ? refreshNow : release)();
  }

  function enter(parameters, signal) {
    filters.enter(parameters);
    poll(signal, POLL_MS, refresh);
  }

  return { element, enter, keepsPlace: true };
}

function card(summary) {
  const { item, headline, id } = summary;
  const why = h("a", { href: link("why", { item }), title: "Why this summary" }, headline || id);
  const mark = h("button.quiet", { onclick: () => sendToMarking(item), title: "Make a reference extract" }, "Mark");
  return h("li.item", { "data-number": summary.number },
    h("div.item-top", {},
      h("p.facts", {},
        summary.source && h("strong", {}, isolated(summary.source)),
        h("span", {}, scriptName(summary.script)),
        time(summary.time),
        modelName(summary.model),
      ),
      summary.watchlist.map((term) => h("span.tag.hit", { title: "Watchlist hit" }, written("bdi", summary, term))),
    ),
    written("h2", summary, why),
    written("p.summary", summary, marked(summary.summary)),
    h("div.item-end", {}, keywords(summary, summary.keywords), mark),
  );
}

function whyEmpty(isFiltered) {
  if (isFiltered) return ["Nothing matches yet", "No recent summary passes these filters. New ones will appear here."];
  if (!status.latest?.up) return ["Waiting for the broker", "Summaries will appear here once the console reaches it."];
  return ["No summaries yet", "Start a worker, then give it documents with “muse-stream send”."];
}
