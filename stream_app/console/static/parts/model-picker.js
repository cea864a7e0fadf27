import { fill, h } from "./dom.js";

/** Lists the published and built-in models. `chosen` is kept even if it is neither. */
export function fillPicker(select, { published, built_in }, chosen, none) {
  const option = (id) => h("option", { value: id }, id);
  const group = (label, ids) => ids.length && h("optgroup", { label }, ids.map(option));
  const isUnknown = chosen && !published.includes(chosen) && !built_in.includes(chosen);
  fill(select,
    none && h("option", { value: "" }, none),
    isUnknown && option(chosen),
    group("Published", published),
    group("Built in", built_in),
  );
  select.value = chosen ?? "";
}
