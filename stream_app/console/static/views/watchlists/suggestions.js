// Names in recent documents that sound like an entry.

import { read } from "../../parts/api.js";
import { toast } from "../../parts/dialogs.js";
import { fill, h, notice } from "../../parts/dom.js";
import { counted, isolated, number } from "../../parts/text.js";
import { example, whole } from "./entries.js";

/** `accept(found, alias)` adds an alias to `found.entry`. */
export async function showSuggestions(element, body, accept) {
  fill(element, h("p.muted.small", {}, "Looking for names that sound alike…"));
  try {
    const { documents, entries, matched } = await read("watchlists/suggest", { body });
    const source = counted(documents, "recent document");
    fill(element,
      h("p.muted.small", {}, matched ? `Names that sound alike, in ${source}.` : `No other name sounds alike, in ${source}.`),
      h("ul.suggestions", {}, entries.map((found) => found.aliases.map((each) => suggestion(found, each, accept)))),
      matched > entries.length && h("p.muted.small", {}, `${number(matched - entries.length)} more entries have some.`),
    );
  } catch (error) {
    fill(element, notice("bad", error.message));
  }
}

function suggestion(found, { alias, documents, example: text }, accept) {
  const button = h("button", { onclick, "aria-label": `Accept ${alias}` }, "Accept");

  async function onclick() {
    button.disabled = true;
    try {
      await accept(found, alias);
      button.replaceWith(h("span.tag.good", {}, "Added"));
    } catch (error) {
      toast(error.message);
      button.disabled = false;
    }
  }

  return h("li.row.spread", {},
    h("div", {},
      h("p", {}, h("strong", {}, isolated(alias)),
        h("span.muted", {}, " for ", isolated(whole(found.entry).name), ` · ${counted(documents, "document")}`),
      ),
      example(text, alias),
    ),
    button,
  );
}
