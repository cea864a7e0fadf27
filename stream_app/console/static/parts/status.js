// The state of the broker and of the console itself, in the header of every view.

import { askForToken, poll, read } from "./api.js";
import { fill, h, whenChanged } from "./dom.js";
import { asSentence } from "./text.js";

/** Fires "change" with each reading, and "access" when reading becomes locked or unlocked. */
export const status = Object.assign(new EventTarget(), { latest: null, locked: false });

const showConnection = whenChanged(({ state, label, title, detail }) => {
  fill(document.querySelector("#connection"), label).dataset.state = state;
  const outage = fill(document.querySelector("#outage"), title && [h("strong", {}, title), " ", detail]);
  outage.hidden = !title;
});

export function watchStatus() {
  document.querySelector("#unlock").onclick = unlock;
  poll(null, 1000, refresh);
}

export async function unlock() {
  if (await askForToken()) await refresh();
}

async function refresh() {
  const latest = await read("status").catch((error) => ({ error }));
  const locked = latest.error?.code === "token";
  status.latest = latest.error ? null : latest;
  showConnection(locked ? { state: "waiting", label: "Locked" } : describe(latest));
  document.querySelector("#unlock").hidden = latest.has_token !== false;
  if (status.locked !== (status.locked = locked)) status.dispatchEvent(new Event("access"));
  status.dispatchEvent(new Event("change"));
}

function describe({ error, up, problem }) {
  const trying = "This page keeps trying, and will carry on by itself.";
  if (error) return { state: "down", label: "Offline", title: error.message, detail: trying };
  if (up) return { state: "up", label: "Connected" };
  if (!problem) return { state: "waiting", label: "Connecting" };
  const detail = `${asSentence(problem)} ${trying}`;
  return { state: "down", label: "No broker", title: "The broker is unavailable.", detail };
}
