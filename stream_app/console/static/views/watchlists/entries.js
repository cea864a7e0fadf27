// An entry as the server sends it, and saving a change to one.

import { change } from "../../parts/api.js";
import { toast } from "../../parts/dialogs.js";
import { h } from "../../parts/dom.js";
import { asSentence, counted } from "../../parts/text.js";

const DEFAULTS = { name: "", aliases: [], exclude: [], with: [], match: "forms", list: "default", focus: false };

/** With every field. A plain term, which is a string, is spelled as it stands and focuses the summary. */
export function whole(entry) {
  return { ...DEFAULTS, ...(typeof entry === "string" ? { name: entry, match: "exact", focus: true } : entry) };
}

export async function saveEntry(before, after) {
  const { workers, warning } = await change("watchlists/save", { before, after });
  toast(warning ? asSentence(warning) : `Saved, and in use on ${counted(workers, "worker")}.`);
}

/** The server puts the match in square brackets. */
export function example(text, form) {
  const at = text.indexOf(`[${form}]`);
  const parts = at < 0 ? text : [text.slice(0, at), h("mark", {}, form), text.slice(at + form.length + 2)];
  return h("p.context", { dir: "auto" }, parts);
}
