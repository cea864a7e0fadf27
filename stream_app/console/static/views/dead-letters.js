// A dead letter in the list, and its whole record in a dialog.

import { read } from "../parts/api.js";
import { fill, h, notice } from "../parts/dom.js";
import { asSentence, counted, isolated, time } from "../parts/text.js";

export function deadLetter(letter) {
  return h("li", {},
    cause(letter),
    letter.value && h("p.excerpt", { dir: "auto" }, letter.value),
    h("button.quiet", { onclick: () => open(letter) }, "Open the record"),
  );
}

function cause({ code, time: failedAt, message, topic, partition, offset, key }) {
  return [
    h("p.facts", {}, h("code.cause", {}, code || "no code"), time(failedAt)),
    h("p", {}, isolated(asSentence(message))),
    h("p.facts.place", {},
      topic && h("span", {}, isolated(topic), `, partition ${partition}, offset ${offset}`),
      key && h("span", {}, "Key ", isolated(key)),
    ),
  ];
}

async function open(letter) {
  const content = h("div.stack.record", {}, h("p.muted", {}, "Reading the record…"));
  const dialog = h("dialog.wide", { "aria-label": "Dead letter", onclose: () => dialog.remove() },
    h("div.panel-top", {}, h("h2", {}, "Dead letter"), h("button", { onclick: () => dialog.close() }, "Close")),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  fill(content, await read("dead-letter", { query: { item: letter.item } }).then(record, (error) => notice("bad", error.message)));
}

function record(letter) {
  const headers = letter.headers.map(([name, value]) => `${name}: ${value}`).join("\n");
  return [
    h("div", {}, cause(letter)),
    letter.truncated && notice("warn", "The record was too large to keep whole. This is its start."),
    headers && [h("h3", {}, "Headers"), h("pre", {}, headers)],
    h("h3", {}, `Value, ${counted(letter.bytes, "byte")}`),
    h("pre.value", { tabIndex: 0 }, letter.value),
  ];
}
