// A confirmation dialog, and a notice that goes away by itself.

import { fill, h, notice } from "./dom.js";

const TOAST_MS = 6000;
let toastTimer;

/** Resolves to true once `act` has succeeded. What it throws is shown, and the dialog stays open. */
export function ask({ title, content, action, act }) {
  const problem = h("div");
  const confirm = h("button.primary", {}, action);
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h("form", { onsubmit }, h("h2", {}, title), content, problem, h("div.row.end", {}, cancel, confirm));
  const dialog = h("dialog", { "aria-label": title }, form);

  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    try {
      await act();
      dialog.close("done");
    } catch (error) {
      fill(problem, notice("bad", error.message));
      confirm.ariaDisabled = null;
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}

export function toast(message) {
  const element = fill(document.querySelector("#toast"), h("p", {}, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), TOAST_MS);
}
