// Small plots of counts over time.

import { h } from "./dom.js";

/** A column for each value. `top` is the value that fills the height. */
export function columns(values, label, top = Math.max(...values, 1)) {
  return h("div.trend", { role: "img", "aria-label": label, title: label },
    values.map((value) => h("span", { "--size": value / top })),
  );
}
