// A document with its chosen sentences marked, and a column of scores for each model.

import { bar, barChart, figure, scaleOf } from "../parts/bars.js";
import { arrowKeys, h, notice } from "../parts/dom.js";
import { capitalized, counted, isolated, keywords, marked, modelName, scriptName, written } from "../parts/text.js";

const SIDES = ["first", "second"];
const REASONS = 3;

export function explanation({ document, columns }, action) {
  const scored = columns.map((column, place) => ({
    ranks: {},
    ...column,
    side: SIDES[place],
    scale: scaleOf(column.scores?.map((each) => each.score) ?? []),
  }));
  return [
    h("div.summaries", {}, scored.map((column) => summaryCard(document, column))),
    h("section.panel.sentences", { "--models": scored.length },
      h("header.panel-top", {}, facts(document, scored), action),
      document.query.length && h("p.query", {}, h("strong", {}, "Query: "), names(document.query)),
      h("div.sentence-row.column-names", {},
        written(document.title ? "h2.title" : "span", document, document.title),
        scored.map((column) => h(`span.${column.side}`, {}, h("span.key"), modelName(column.model))),
      ),
      arrowKeys(h("div", {}, document.sentences.map((_, index) => sentenceRow(document, index, scored))), "summary"),
      h("p.muted.small", {}, "Chosen sentences are marked and ranked. Open any one to see the parts of its score."),
    ),
  ];
}

function facts(document, [first, second]) {
  const shared = second?.summary && Object.keys(first.ranks).filter((index) => index in second.ranks).length;
  return h("p.facts", {},
    document.source && h("strong", {}, isolated(document.source)),
    isolated(document.id),
    h("span", {}, scriptName(document.script)),
    document.was_html && h("span", {}, "Read as HTML"),
    h("span", {}, counted(document.sentences.length, "sentence")),
    second?.summary && h("strong", {}, `${shared} chosen by both models`),
  );
}

function summaryCard(document, column) {
  return h(`section.panel.summary-card.${column.side}`, {},
    h("p.facts", {}, h("strong", {}, h("span.key"), modelName(column.model))),
    column.summary && [
      written("h2", document, column.headline),
      written("p.summary", document, column.summary),
      keywords(document, column.keywords),
    ],
    column.problem && notice("warn", "No scores, as the console cannot load this model: ", column.problem, "."),
    column.differs && notice("warn",
      "This is what the worker sent. The console would choose otherwise: the watchlist has changed since, ",
      "or the console was not given the worker's length flags."),
    column.method && h("p.method", {}, column.method),
  );
}

function sentenceRow(document, index, columns) {
  const { runs: highlights, paragraph } = document.sentences[index];
  const sides = columns.filter((column) => index in column.ranks).map((column) => column.side);
  const text = h("span", {}, marked(highlights));
  if (sides.length) text.classList.add("chosen", sides.length > 1 ? "both" : sides[0]);
  const row = h("details.sentence", {},
    h("summary.sentence-row", {},
      h("span.sentence-body", {}, h("span.index", {}, `${index + 1}`), written("span.sentence-text", document, text)),
      columns.map((column) => scoreCell(column, index)),
    ),
  );
  row.classList.toggle("opens-paragraph", index > 0 && paragraph !== document.sentences[index - 1].paragraph);
  // Drawn when opened, as a long document has thousands of bars.
  row.addEventListener("toggle", () => row.append(parts(columns, index)), { once: true });
  return row;
}

function scoreCell(column, index) {
  const { score, ...why } = column.scores?.[index] ?? {};
  const rank = column.ranks[index];
  return h(`span.score.${column.side}${rank ? ".taken" : ""}`, {},
    h("span.score-line", {},
      column.scores && [bar(score, column.scale), figure(score, column.scale)],
      h("span.rank", { title: rank && `Chosen, at rank ${rank}` },
        rank && [h("span.unseen", {}, "chosen, rank "), `${rank}`],
      ),
    ),
    column.scores && h("span.reasons", {}, reasons(why, column.differs)),
  );
}

/** The reason is for the console's own choice, so it is left out where the worker chose otherwise. */
function reasons({ reason, query, watchlist, parts }, differs) {
  const gains = parts.filter((part) => part.value > 0);
  const words = gains.filter((part) => part.word).slice(0, REASONS);
  const features = gains.filter((part) => part.name).slice(0, REASONS - 1);
  const line = (label, content) => content.length && h("span", {}, `${label}: `, content);
  return [
    !differs && h("strong", {}, capitalized(reason)),
    line("Query", names(query)),
    line("Watchlist", names(watchlist)),
    line("Key words", names(words.map((part) => part.word))),
    line("Scores for", names(features.map((part) => part.label))),
  ];
}

function names(texts) {
  return texts.map((text, place) => [place > 0 && " · ", isolated(text)]);
}

function parts(columns, index) {
  return h("div.parts", {}, columns.filter((column) => column.scores).map((column) => {
    const { parts } = column.scores[index];
    return h(`div.${column.side}`, {},
      h("p.facts", {}, h("span", {}, "What makes up the score of ", modelName(column.model))),
      parts.length ? barChart(parts) : h("p.muted", {}, "Nothing adds to this sentence's score."),
    );
  }));
}
