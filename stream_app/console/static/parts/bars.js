// Bars that start at zero, for values of either sign.

import { h } from "./dom.js";
import { isolated, number } from "./text.js";

/** The scale that a set of values shares. */
export function scaleOf(values) {
  const low = values.reduce((least, value) => Math.min(least, value), 0);
  const high = values.reduce((most, value) => Math.max(most, value), 0);
  const digits = Math.min(6, Math.max(0, 2 - Math.floor(Math.log10(Math.max(high, -low) || 1))));
  return { low, width: high - low || 1, digits };
}

export function bar(value, { low, width }) {
  const place = { "--from": (Math.min(value, 0) - low) / width, "--size": Math.abs(value) / width };
  return h("span.track", {}, h(value < 0 ? "span.bar.negative" : "span.bar", place));
}

export function figure(value, { digits }) {
  return h("span.figure", {}, number(value, digits).replace("-", "−"));
}

export function partName({ word, label }) {
  return word === undefined ? label : ["“", isolated(word), "”"];
}

export function barChart(parts, scale = scaleOf(parts.map((part) => part.value))) {
  return h("dl.chart", {}, parts.map((part) => h("div", {},
    h("dt", { title: part.name }, partName(part), part.name && h("code", {}, part.name)),
    h("dd", {}, bar(part.value, scale), figure(part.value, scale)),
  )));
}
