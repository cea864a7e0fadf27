// The live feed.

import { poll, read } from "../parts/api.js";
import { arrowKeys, empty, fill, h, link, whenChanged } from "../parts/dom.js";
import { status } from "../parts/status.js";
import { isolated, keywords, marked, modelName, number, scriptName, time, written } from "../parts/text.js";
import { sendToMarking } from "./marking-queue.js";
import { streamStats } from "./stream-stats.js";

const KEPT_ITEMS = 200;
const POLL_MS = 700;
const TYPING_MS = 200;
const POINTER_HOLD_MS = 1500;
const SAMPLING_NOTE_MS = 4000;

export function feedView() {
  const text = h("input", {
    type: "search", placeholder: "Filter by text", "aria-label": "Text", dir: "auto", maxLength: 200,
  });
  const script = h("select", { "aria-label": "Script" });
  const source = h("select", { "aria-label": "Source" });
  const hits = h("input", { type: "checkbox" });
  const pause = h("button.pause", { onclick: togglePause }, "Pause");
  const filters = h("div.filters", { role: "search", oninput: filterSoon },
    text, script, source, h("label.check", {}, hits, "Watchlist hits"), pause,
  );
  const note = h("p.feed-note");
  const list = arrowKeys(h("ol.items", { "aria-label": "Summaries" }), "h2 a");
  const nothing = h("div");
  const element = h("div.feed", {},
    h("h1.unseen", {}, "Live feed"),
    h("div.stream", {}, filters, note, list, nothing),
    streamStats(),
  );
  const showScripts = choices(script, "All scripts", scriptName);
  const showSources = choices(source, "All sources", (name) => name);
  const showNothing = whenChanged((why) => fill(nothing, why && empty(...why)));

  let cursor = "";
  let paused = false;
  let pointerMovedAt = -Infinity;
  let sampledAt = -Infinity;
  let latestRequest = 0;
  let typing;

  list.onpointermove = (event) => {
    if (event.movementX || event.movementY) pointerMovedAt = performance.now();
  };

  /** The feed holds still while someone is reading it, pointing at it or tabbing through it. */
  function isHeld() {
    const pointing = performance.now() - pointerMovedAt < POINTER_HOLD_MS;
    return paused || pointing || list.querySelector(":focus-visible") || list.getBoundingClientRect().top < 0;
  }

  async function refresh() {
    const query = { text: text.value, script: script.value, source: source.value, hits: hits.checked };
    const mine = ++latestRequest;
    const page = await read("feed", { query: { ...query, cursor } });
    if (mine !== latestRequest) return;
    showScripts(page.scripts);
    showSources(page.sources);
    if (cursor && isHeld()) showWaiting(page);
    else showPage(page);
    showNothing(list.childElementCount ? null : whyEmpty(Object.values(query).some(Boolean)));
  }

  function showWaiting({ matched, missed }) {
    const waiting = matched ? `${number(matched)}${missed ? " or more" : ""} new` : "Nothing new";
    say("held", `${paused ? "Paused" : "Held while you read"} · ${waiting}`);
  }

  function showPage(page) {
    cursor = page.cursor;
    if (!page.continues) fill(list);
    list.prepend(...page.items.map(card));
    while (list.childElementCount > KEPT_ITEMS) list.lastChild.remove();
    if (page.matched > page.items.length || page.missed) {
      sampledAt = performance.now();
      const share = `${number(page.items.length)} of the last ${number(page.matched)}${page.missed ? " or more" : ""}`;
      say("sampling", `Sampling: showing ${share}. Watchlist hits are preferred, and filters apply first.`);
    } else if (note.dataset.state !== "sampling" || performance.now() - sampledAt > SAMPLING_NOTE_MS) {
      say("live", paused ? "Paused" : "Newest first");
    }
  }

  function say(state, message) {
    fill(note, message).dataset.state = state;
  }

  function togglePause() {
    paused = !paused;
    fill(pause, paused ? "Resume" : "Pause").classList.toggle("primary", paused);
    refresh().catch(() => {}); // The header reports a console that is down.
  }

  function filterSoon() {
    clearTimeout(typing);
    typing = setTimeout(() => {
      cursor = "";
      scrollTo(0, 0);
      refresh().catch(() => {});
    }, TYPING_MS);
  }

  return { element, enter: (_, signal) => poll(signal, POLL_MS, refresh) };
}

function card(summary) {
  const { item, headline, id } = summary;
  const why = h("a", { href: link("why", { item }), title: "Why this summary" }, headline || id);
  const mark = h("button.quiet", { onclick: () => sendToMarking(item), title: "Make a reference extract" }, "Mark");
  return h("li.item", {},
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

/** Keeps a menu's choices current, but never while it is open. */
function choices(select, all, name) {
  const draw = whenChanged((values) => {
    const chosen = select.value;
    const offered = [...new Set([...values, chosen])].filter(Boolean);
    const options = offered.map((value) => h("option", { value }, name(value)));
    fill(select, h("option", { value: "" }, all), options.sort((one, two) => one.text.localeCompare(two.text)));
    select.value = chosen;
  });
  draw([]);
  return (values) => select.matches(CSS.supports("selector(:open)") ? ":open" : ":focus") || draw(values);
}

function whyEmpty(isFiltered) {
  if (isFiltered) return ["Nothing matches yet", "No recent summary passes these filters. New ones will appear here."];
  if (!status.latest?.up) return ["Waiting for the broker", "Summaries will appear here once the console reaches it."];
  return ["No summaries yet", "Start a worker, then give it documents with “muse-stream send”."];
}
