// The top stories of a period.

import { poll, read } from "../../parts/api.js";
import { addressFilters, choices, latestOnly, menu, watchReading } from "../../parts/controls.js";
import { arrowKeys, empty, fill, h, link, pageTop, whenChanged } from "../../parts/dom.js";
import { number, written } from "../../parts/text.js";
import { growth, periodMenu, storyFacts, unavailable, withPeriod } from "./parts.js";

const POLL_MS = 2000;
const PAGE = 20;
const MAX_STORIES = 200;

export function storiesView() {
  const [since, watch] = [periodMenu(), menu("Watchlist")];
  const brief = h("a.button.primary", {}, "Write a brief");
  const note = h("p.feed-note");
  const reorder = h("button.quiet", { onclick: showNewOrder, hidden: true }, "Show the new order");
  const list = arrowKeys(h("ol.items", { "aria-label": "Stories" }), "h2 a");
  const more = h("button.more", { onclick: showMore, hidden: true }, "Show more");
  const nothing = h("div");
  const element = h("div.stories", {},
    pageTop("Stories", "Each event once, the most important first.", h("div.row.choosers", {}, since, watch, brief)),
    h("div.list-top", {}, note, reorder),
    list,
    more,
    nothing,
  );
  const showWatched = choices(watch, "Any subject");
  const showNothing = whenChanged((why) => fill(nothing, why && (unavailable(why) ?? noStories(why.total))));
  const filters = addressFilters("stories", { since, watch }, restart);
  const isBeingRead = watchReading(list);
  const ask = () => read("stories", { query: { ...withPeriod(filters.values), top } });
  const refresh = latestOnly(() => ask().catch((error) => ({ error: error.message })), show);

  let cards = new Map();
  let top = PAGE;
  let mayMove = true;

  function show({ stories = [], matched, watched, ...answer }) {
    if (answer.error && cards.size && !mayMove) return fill(note, `Not up to date. ${answer.error}`);
    if (watched) showWatched(watched);
    const ranked = new Map(stories.map((story) => [story.story, cards.get(story.story) ?? card()]));
    for (const story of stories) ranked.get(story.story).draw(story);
    const isReordered = [...ranked.keys()].join() !== [...cards.keys()].join();
    reorder.hidden = !isReordered || mayMove || !isBeingRead();
    if (isReordered && reorder.hidden) {
      cards = ranked;
      fill(list, [...cards.values()].map((each) => each.element));
    }
    mayMove = false;
    const count = matched === 1 ? "1 story" : `${number(matched ?? 0)} stories`;
    fill(note, matched && (matched > stories.length ? `The top ${stories.length} of ${count}` : count));
    more.hidden = !(matched > top && top < MAX_STORIES);
    showNothing(cards.size ? null : answer);
  }

  function noStories(total) {
    if (!total) return empty("No stories yet", "They will appear here as the workers group documents.");
    const showAll = h("button", { onclick: () => filters.set({ since: "all", watch: "" }) }, "Show all stories");
    return empty("No story matches", "None has news in this period, on this subject.", showAll);
  }

  function update() {
    mayMove = true;
    refresh();
  }

  function restart() {
    top = PAGE;
    brief.href = link("brief", filters.values);
    update();
  }

  function showMore() {
    top += PAGE;
    update();
  }

  function showNewOrder() {
    scrollTo(0, 0);
    update();
  }

  function enter(parameters, signal) {
    filters.enter(parameters);
    poll(signal, POLL_MS, refresh);
  }

  return { element, enter, keepsPlace: true };
}

/** The text is drawn apart from the plot, which moves all the time, so that a selection stays. */
function card() {
  const [facts, text, plot] = [h("div"), h("div"), h("div")];
  const drawText = whenChanged(({ story, headline, summary, ...origin }) => fill(text,
    written("h2", origin, h("a", { href: link("story", { id: story }) }, headline || "No headline")),
    written("p.summary", origin, summary),
  ));

  function draw(shown) {
    const { story, headline, summary, script, lang } = shown;
    drawText({ story, headline, summary, script, lang });
    fill(facts, storyFacts(shown));
    fill(plot, growth(shown));
  }

  return { element: h("li.item.story-card", {}, h("div", {}, facts, text), plot), draw };
}
