// What the list of stories, a story and the brief have in common.

import { menu } from "../../parts/controls.js";
import { empty, h, link } from "../../parts/dom.js";
import { columns } from "../../parts/plot.js";
import { counted, isolated, languageName, number, time, written } from "../../parts/text.js";

const USUAL_PERIOD = "24h";
const FULL_HEIGHT = 5; // A story of fewer documents does not fill its plot.

export function periodMenu() {
  return menu("Period", { "1h": "Last hour", "": "Last 24 hours", "7d": "Last 7 days", all: "All time" });
}

/** The address leaves out the usual period, and the server takes none as all time. */
export function withPeriod({ since = USUAL_PERIOD, ...others }) {
  return since === "all" ? others : { since, ...others };
}

/** What to show in place of stories, or null if the answer has them. */
export function unavailable({ state, error }) {
  const feed = h("a.button", { href: link("feed") }, "Open the live feed");
  if (error) return empty("The stories cannot be shown", error);
  if (state === "loading") return empty("Reading the stories", "They will appear when the console has them all.");
  const advice = "They need workers with --stories. On a broker with ACLs, the console must be able to read their topics.";
  return state === "off" ? empty("No stories have come yet", advice, feed) : null;
}

export function storyFacts(story) {
  const sources = story.sources.flatMap((name, place) => [place && ", ", isolated(name)]);
  return h("p.facts", {},
    sources.length && h("strong", {}, sources, story.more_sources && ` and ${number(story.more_sources)} more`),
    h("span", {}, story.languages.map(languageName).join(", ")),
    h("span", {}, "Updated ", time(story.updated)),
    story.scope && h("span.tag", {}, isolated(story.scope)),
    story.watchlist.map((name) => h("span.tag.hit", { title: "Watchlist hit" }, written("bdi", story, name))),
  );
}

export function growth({ growth: sizes, began, reports, copies }) {
  return h("figure.growth", {},
    columns(sizes, `Its documents, from ${time(began)?.textContent ?? "the first"} until now`, Math.max(sizes.at(-1), FULL_HEIGHT)),
    h("figcaption", {}, h("strong", {}, counted(reports, "report")), copies && h("span", {}, copyCount(copies))),
  );
}

export function copyCount(count) {
  return count === 1 ? "1 copy" : `${number(count)} copies`;
}

/** Only a web address becomes a link. With `sentence`, the browser scrolls to it in the article. */
export function webLink(url, content, sentence) {
  const address = /^https?:\/\//i.test(url) && URL.canParse(url) && new URL(url);
  if (!address) return null;
  const words = sentence?.toWellFormed().replace(/…$/, "").replace(/\s+/g, " ");
  if (words) address.hash += `:~:text=${encodeURIComponent(words).replaceAll("-", "%2D")}`;
  return h("a", { href: address.href, target: "_blank", rel: "noreferrer" }, content);
}
