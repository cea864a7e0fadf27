// Builds elements. A string always becomes a text node: nothing here parses markup.

/** h("a.link", { href }, "text"). A key with a hyphen is an attribute, and any other a property. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, ...children);
}

/** Replaces the children. Lists are flattened, and whatever is falsy is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function empty(title, text, ...actions) {
  return h("div.empty", {}, h("h2", {}, title), h("p", {}, text), actions.length && h("div.row", {}, actions));
}

export function notice(kind, ...content) {
  return h(`p.notice.${kind}`, { role: kind === "bad" ? "alert" : null }, content);
}

export function panel(title, ...content) {
  return h("section.panel", {}, h("h2", {}, title), content);
}

export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

/** An entry of a list of links, of which one is open. */
export function choice(href, isCurrent, ...content) {
  return h("li", {}, h("a", { href, "aria-current": isCurrent || null }, content));
}

export function pageTop(title, lead, controls) {
  return h("header.page-top", {}, h("div", {}, h("h1", {}, title), h("p.muted", {}, lead)), controls);
}

/** At phone width each row stacks, and a cell shows its column's name. */
export function table(columns, rows) {
  const cells = (row) => row.map((cell, place) => h("td", { "data-column": columns[place] }, h("div", {}, cell)));
  return h("table", {},
    h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, cells(row)))),
  );
}

/** Draws only when the data has changed, so that polling takes neither the focus nor a selection. */
export function whenChanged(draw) {
  let drawn;
  return (data) => {
    if (drawn !== (drawn = JSON.stringify(data))) draw(data);
  };
}

/** Up and down move through the elements that match. */
export function arrowKeys(container, selector) {
  container.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.metaKey || event.ctrlKey) return;
    const all = [...container.querySelectorAll(selector)];
    const next = all[all.findLastIndex((each) => each === event.target) + step];
    if (!event.target.matches(selector) || !next) return;
    event.preventDefault();
    next.focus();
  });
  return container;
}

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function link(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${view}${query.size ? `?${query}` : ""}`;
}
