// The form for a pasted document. The tab keeps what is in it, so a reload loses nothing.

import { field, h } from "../parts/dom.js";

const FORMATS = { auto: "Plain text or HTML", text: "Plain text", html: "HTML", record: "A record, as on the topic" };

export function pasteForm(onExplain) {
  const controls = {
    text: h("textarea", { rows: 7, required: true, dir: "auto", placeholder: "Paste a document in any language" }),
    title: h("input", { dir: "auto" }),
    query: h("input", { dir: "auto" }),
    format: h("select", {}, Object.entries(FORMATS).map(([value, name]) => h("option", { value }, name))),
  };
  const element = h("form.panel.paste", { onsubmit, oninput },
    field("Document", controls.text),
    h("div.row", {},
      field("Title, if it has one", controls.title),
      field("Query, if any", controls.query),
      field("Format", controls.format),
      h("button.primary", {}, "Explain"),
    ),
  );
  // The address names the document by this id, so that another tab can tell that it does not have it.
  const { id = Date.now().toString(36), ...kept } = JSON.parse(sessionStorage.pasted ?? "{}");
  for (const [name, value] of Object.entries(kept)) controls[name].value = value;

  function values() {
    return Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value]));
  }

  function onsubmit(event) {
    event.preventDefault();
    onExplain();
  }

  function oninput() {
    controls.title.disabled = controls.query.disabled = controls.format.value === "record";
    try {
      sessionStorage.pasted = JSON.stringify({ id, ...values() });
    } catch {
      sessionStorage.removeItem("pasted"); // It is too large to keep, and an older text must not come back.
    }
  }

  oninput();
  return { element, id, values };
}
