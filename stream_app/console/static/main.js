// Shows the view that the address names. A view is built once, so it keeps its state while hidden.

import { takeTokenFromLink } from "./parts/api.js";
import { empty, h } from "./parts/dom.js";
import { status, unlock, watchStatus } from "./parts/status.js";
import { feedView } from "./views/feed.js";
import { markingView } from "./views/marking.js";
import { modelsView } from "./views/models.js";
import { briefView } from "./views/stories/brief.js";
import { storyView } from "./views/stories/story.js";
import { storiesView } from "./views/stories/top.js";
import { watchlistsView } from "./views/watchlists/lists.js";
import { whyView } from "./views/why.js";

const main = document.querySelector("main");
const views = {
  stories: storiesView(),
  story: storyView(),
  brief: briefView(),
  feed: feedView(),
  watchlists: watchlistsView(),
  why: whyView(),
  models: modelsView(),
  marking: markingView(),
};
const locked = empty(
  "This console is locked",
  "From this address, reading needs the token too.",
  h("button.primary", { onclick: unlock }, "Enter the token"),
);
const opening = { element: h("div"), enter: (_, signal) => openFirstView(signal) };
let visit = new AbortController();
const places = new Map(); // How far each list was scrolled when it was left.

function route() {
  takeTokenFromLink();
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const view = Object.hasOwn(views, path) ? views[path] : opening;
  visit.abort();
  visit = new AbortController();
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#/${view.section ?? path}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · muse-stream`;
  }
  show(status.locked ? { element: locked } : view);
  if (!status.locked) view.enter(new URLSearchParams(query), visit.signal);
}

/** An address that names no view leads to the stories where they are on, and otherwise to the feed. */
function openFirstView(signal) {
  const { stories = null, problem } = status.latest ?? {};
  if (stories !== null || problem) location.replace(stories ? "#/stories" : "#/feed");
  else status.addEventListener("change", () => openFirstView(signal), { signal, once: true });
}

function show({ element, keepsPlace }) {
  if (main.firstChild === element) return;
  const hadFocus = main.contains(document.activeElement);
  places.set(main.firstChild, scrollY);
  main.replaceChildren(element);
  scrollTo(0, keepsPlace ? (places.get(element) ?? 0) : 0);
  if (hadFocus) main.focus({ preventScroll: true });
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.theme ?? system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem("theme");
  else localStorage.theme = next;
  applyTheme();
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.theme ?? "";
}

document.querySelector("#theme").onclick = switchTheme;
document.querySelector("#skip").onclick = () => main.focus();
addEventListener("hashchange", route);
status.addEventListener("access", route);
history.scrollRestoration = "manual";
applyTheme();
route();
watchStatus();
