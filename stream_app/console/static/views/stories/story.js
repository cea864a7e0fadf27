// One story: its summary, and a timeline of what each report added.

import { poll, read } from "../../parts/api.js";
import { pager } from "../../parts/controls.js";
import { empty, fill, h, link, whenChanged } from "../../parts/dom.js";
import { counted, isolated, languageName, number, time, written } from "../../parts/text.js";
import { copyCount, growth, storyFacts, unavailable, webLink } from "./parts.js";

const POLL_MS = 2000;

export function storyView() {
  const element = h("div.story");

  function enter(parameters, signal) {
    const [id, start] = [parameters.get("id") ?? "", Math.max(0, parseInt(parameters.get("start")) || 0)];
    const page = storyPage(id, start);
    const showInstead = whenChanged((why) => fill(element, why ? (why.gone ? gone(why.error) : unavailable(why)) : page.element));
    fill(element);
    poll(signal, POLL_MS, async () => {
      const story = await read("story", { query: { story: id, start }, signal });
      if (story.state === "on") page.draw(story);
      showInstead(story.state === "on" ? null : story);
    }, (error) => showInstead({ error: error.message, gone: error.code === "gone" }));
  }

  return { element, enter, section: "stories" };
}

function gone(reason) {
  return empty("This story is gone", reason, h("a.button", { href: link("stories") }, "Show the top stories"));
}

function storyPage(id, start) {
  const [facts, text, plot, pages] = [h("div"), h("div"), h("div"), h("div")];
  const timeline = h("ol.timeline", { "aria-label": "Timeline" });
  const rows = [];
  const element = h("div.stack", {},
    h("section.panel.story-card", {}, h("div", {}, facts, text), plot),
    h("section.panel", {}, h("h2", {}, "What each report added"), timeline, pages),
  );
  const drawText = whenChanged(({ headline, sentences, ...origin }) => fill(text,
    written("h1", origin, headline || "No headline"),
    written("p.summary", origin, sentences.map((each) => [sourced(each, each.text), citation(each), " "])),
  ));
  const drawPages = whenChanged((place) => fill(pages, pager(place, (next) => {
    location.hash = link("story", { id, start: next });
  })));

  function draw(story) {
    const { headline, sentences, script, lang } = story;
    drawText({ headline, sentences, script, lang });
    fill(facts, storyFacts(story));
    fill(plot, growth(story));
    story.timeline.forEach((report, place) => (rows[place] ??= row(timeline.appendChild(h("li"))))(report));
    while (rows.length > story.timeline.length) rows.pop() && timeline.lastChild.remove();
    drawPages({ start, size: story.page_size, total: story.reports });
  }

  return { element, draw };
}

/** The copies keep their element, so that they stay open when another arrives. */
function row(element) {
  const [told, copies] = [h("div.told"), h("details.copies")];
  const drawTold = whenChanged((report) => fill(told, additions(report)));
  const drawCopies = whenChanged(([listed, count]) => {
    fill(copies,
      h("summary", {}, copyCount(count)),
      h("ul", {}, listed.map((copy) => h("li.facts", {}, sourced(copy), time(copy.time)))),
      count > listed.length && h("p.muted", {}, `And ${number(count - listed.length)} more.`),
    ).hidden = !count;
  });
  fill(element, told, copies);
  return ({ copies: listed, copy_count: count, ...report }) => {
    element.dataset.number = report.number;
    drawTold(report);
    drawCopies([listed, count]);
  };
}

function additions(report) {
  const { added, added_count: count } = report;
  const origin = { script: report.script, lang: report.language === report.script ? "" : report.language };
  const rest = count - added.length;
  return [
    h("p.facts", {},
      h("strong", {}, sourced(report)),
      h("span", {}, languageName(report.language)),
      time(report.time),
      report.item && h("a", { href: link("why", { item: report.item }) }, "Its own summary"),
    ),
    report.headline && written("h3", origin, report.headline),
    added.length && h("ul.added", {}, added.map((text) => written("li.summary", origin, sourced(report, text)))),
    !count && h("p.muted.small", {}, "It added nothing new."),
    rest > 0 && h("p.muted.small", {}, added.length
      ? `And ${counted(rest, "more new sentence")}.`
      : `It added ${counted(rest, "sentence")}, too long ago for the console to have the text.`),
  ];
}

/** A sentence, or else the source's name, linked to the article. Without a URL, to the console's own copy. */
function sourced({ url, item, source }, sentence) {
  const content = sentence ?? isolated(source);
  const anchor = webLink(url, content, sentence) ?? (item && h("a", { href: link("why", { item }) }, content));
  return anchor ? Object.assign(anchor, { className: "sourced", title: source }) : h("span", {}, content);
}

function citation({ number: report, source }) {
  return h("sup", { title: source }, `\u00a0${report}`);
}
