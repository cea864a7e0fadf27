// Documents' text in any script, and numbers, times and messages in words.

import { h } from "./dom.js";

const LETTER = /\p{L}/gu;
// The blocks that Unicode sets aside for right-to-left scripts.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const RIGHT_TO_LEFT_SCRIPTS = ["Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm", "Rohg", "Samr", "Mand"];
// Han letters have other shapes in each of these languages.
const LANGUAGE_OF_SCRIPT = { Hani: "zh", Jpan: "ja", Kore: "ko" };
const SCRIPT_NAMES = { Hani: "Chinese", Zyyy: "No letters" };
const scriptNames = new Intl.DisplayNames("en", { type: "script" });
const languageNames = new Intl.DisplayNames("en", { type: "language" });

/** Text in both directions runs as its document's script does: "auto" would go by its first letter. */
function direction(text, script) {
  const letters = text.slice(0, 400).match(LETTER) ?? [];
  const rightward = letters.filter((letter) => !RIGHT_TO_LEFT.test(letter)).length;
  if (!script || rightward === 0 || rightward === letters.length) return "auto";
  return RIGHT_TO_LEFT_SCRIPTS.includes(script) ? "rtl" : "ltr";
}

export function language({ lang, script }) {
  return lang?.replaceAll("_", "-") || LANGUAGE_OF_SCRIPT[script] || "";
}

/** A block of a document's text, with its own direction and language. */
export function written(selector, origin, ...content) {
  const element = h(selector, { lang: language(origin) }, content);
  element.dir = direction(element.textContent, origin.script);
  return element;
}

/** A name or a word inside our own text, isolated so that its direction cannot reorder that text. */
export function isolated(text) {
  return h("bdi", {}, text);
}

export function marked(highlights) {
  return highlights.map(([text, isHit]) => (isHit ? h("mark", {}, text) : text));
}

export function keywords(origin, words) {
  return words.length && written("ul.keywords", origin, words.map((word) => h("li", {}, word)));
}

export function modelName(id) {
  const at = id.lastIndexOf("@");
  const name = at < 0 ? id : id.slice(0, at);
  return h("span.model", { dir: "ltr" }, isolated(name), h("span.hash", {}, id.slice(name.length)));
}

export function scriptName(code) {
  return /^[A-Z][a-z]{3}$/.test(code) ? (SCRIPT_NAMES[code] ?? scriptNames.of(code)) : code;
}

/** Where a document's language is unknown, its script stands for it. */
export function languageName(code) {
  return /^[a-z]{2,3}$/.test(code) ? languageNames.of(code) : `${scriptName(code)} script`;
}

export function number(value, digits = 0) {
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share) {
  return share.toLocaleString("en", { style: "percent", maximumFractionDigits: share < 0.1 ? 2 : 0 });
}

const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const CALENDAR = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function time(milliseconds) {
  const date = new Date(milliseconds);
  if (!(date > 0)) return null;
  const format = date.toDateString() === new Date().toDateString() ? CLOCK : CALENDAR;
  return h("time", { dateTime: date.toISOString(), title: date.toString() }, format.format(date));
}

export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Turns a server's message, which is written for a terminal, into a sentence. */
export function asSentence(message) {
  return capitalized(message).replace(/[^.]$/, "$&.");
}
