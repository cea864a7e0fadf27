// What the live views share: filters that are kept in the address, menus, and holding a list still.

import { fill, h, link, whenChanged } from "./dom.js";
import { number } from "./text.js";

const TYPING_MS = 250;
const POINTER_HOLD_MS = 1500;
// With no pointer to follow, nothing tells that someone is reading.
const BY_TOUCH = matchMedia("(hover: none), (max-width: 44rem)");

/** `controls` are by their names in the address. `onChange` is called whenever the filters become others. */
export function addressFilters(view, controls, onChange) {
  const named = Object.entries(controls);
  const valueOf = (control) => (control.type === "checkbox" ? (control.checked ? "true" : "") : control.value);
  const filters = { values: {}, enter, set };
  const changed = whenChanged((values) => {
    filters.values = values;
    onChange();
  });
  const take = () => changed(Object.fromEntries(
    named.map(([name, control]) => [name, valueOf(control)]).filter(([, value]) => value),
  ));

  function enter(parameters) {
    for (const [name, control] of named) {
      const value = parameters.get(name) ?? "";
      if (control.options && ![...control.options].some((each) => each.value === value)) {
        control.append(h("option", { value }, value));
      }
      if (control.type === "checkbox") control.checked = Boolean(value);
      else control.value = value;
    }
    take();
  }

  function set(changes) {
    enter(new URLSearchParams({ ...filters.values, ...changes }));
    history.replaceState(null, "", link(view, filters.values));
  }

  const takeTyped = debounced(() => {
    if (!named[0][1].isConnected) return;
    take();
    history.replaceState(null, "", link(view, filters.values));
  });
  for (const [, control] of named) control.addEventListener("input", takeTyped);
  return filters;
}

/** Runs once typing has stopped. */
export function debounced(run) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, TYPING_MS);
  };
}

/** Gives a request's answer to `use`, unless a later request has been made since. */
export function latestOnly(ask, use) {
  let latest = 0;
  return async () => {
    const mine = ++latest;
    const answer = await ask();
    if (mine === latest) use(answer);
  };
}

export function menu(label, options = {}) {
  return h("select", { "aria-label": label }, Object.entries(options).map(([value, name]) => h("option", { value }, name)));
}

/** Keeps a menu's choices current, but never while it is open. */
export function choices(select, all, name = (value) => value) {
  const draw = whenChanged((values) => {
    const chosen = select.value;
    const offered = [...new Set([...values, chosen])].filter(Boolean);
    const options = offered.map((value) => h("option", { value }, name(value)));
    fill(select, h("option", { value: "" }, all), options.sort((one, two) => one.text.localeCompare(two.text)));
    select.value = chosen;
  });
  draw([]);
  return (values) => select.matches(CSS.supports("selector(:open)") ? ":open" : ":focus") || draw(values);
}

/** `go` is given the start of the page to show. One page needs no pager. */
export function pager({ start, size, total }, go) {
  const turn = (label, to, isThere) => h("button", { onclick: () => go(to), disabled: !isThere }, label);
  return (start > 0 || total > size) && h("nav.pager", { "aria-label": "Pages" },
    turn("Previous", Math.max(0, start - size), start > 0),
    h("span.muted.small", {}, `${number(Math.min(total, start + 1))} to ${number(Math.min(total, start + size))} of ${number(total)}`),
    turn("Next", start + size, start + size < total),
  );
}

/** Tells whether someone may be reading a list: has scrolled it, points at it or tabs through it. */
export function watchReading(list) {
  let pointerMovedAt = -Infinity;
  list.onpointermove = (event) => {
    if (event.movementX || event.movementY) pointerMovedAt = performance.now();
  };
  return () => list.childElementCount > 0 && Boolean(
    BY_TOUCH.matches
    || performance.now() - pointerMovedAt < POINTER_HOLD_MS
    || list.querySelector(":focus-visible")
    || list.getBoundingClientRect().top < 0,
  );
}
