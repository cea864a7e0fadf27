// The rate, the lag and the latest dead letters, beside the feed.

import { fill, h, notice, panel, whenChanged } from "../parts/dom.js";
import { columns } from "../parts/plot.js";
import { status } from "../parts/status.js";
import { number } from "../parts/text.js";
import { deadLetter } from "./dead-letters.js";

const SECONDS = 60;
const UNKNOWN = "–";

export function streamStats() {
  const rate = h("dd", { id: "rate" }, UNKNOWN);
  const lag = h("dd", { id: "lag" }, UNKNOWN);
  const trend = h("div.rates");
  const skipping = h("div");
  const count = h("span.tag");
  const letters = h("div");
  const showLetters = whenChanged((latest) => {
    fill(count, latest.length ? `Latest ${latest.length}` : "None").classList.toggle("bad", latest.length > 0);
    fill(letters, latest.length
      ? h("ol.letters", { "aria-label": "Dead letters" }, latest.map(deadLetter))
      : h("p.muted.small", {}, "A document that cannot be summarized shows here, with its cause."));
  });

  status.addEventListener("change", () => {
    const { rates = [], lag: waiting = null, skipping: isSkipping, dead_letters } = status.latest ?? {};
    const now = rates.at(-1);
    fill(rate, now === undefined ? UNKNOWN : number(now, now < 10 ? 1 : 0));
    fill(lag, waiting === null ? UNKNOWN : number(waiting));
    const minute = [...Array(SECONDS - rates.length).fill(0), ...rates];
    fill(trend, columns(minute, "The rate over the last minute", Math.max(...rates, 1) * 1.15));
    fill(skipping, isSkipping && notice("warn", "The console skips summaries to keep up, so filters miss some."));
    if (dead_letters) showLetters(dead_letters);
  });

  const isWide = matchMedia("(min-width: 60rem)").matches;
  return h("aside.stream-stats", {},
    panel("Stream",
      h("dl.readings", {},
        h("div", {}, h("dt", {}, "Summaries a second"), rate),
        h("div", {}, h("dt", { title: "Documents that the workers have yet to finish" }, "Lag, in documents"), lag),
      ),
      trend,
      skipping,
    ),
    h("details.panel", { open: isWide }, h("summary", {}, h("h2", {}, "Dead letters"), count), letters),
  );
}
