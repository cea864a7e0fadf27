// How far the assessors agree, and the corpus to train on.

import { read, request } from "../parts/api.js";
import { bar } from "../parts/bars.js";
import { toast } from "../parts/dialogs.js";
import { fill, h, notice, panel, table, whenChanged } from "../parts/dom.js";
import { status } from "../parts/status.js";
import { counted, isolated, number } from "../parts/text.js";

export function assessorsPanel() {
  const [people, size, commands] = [h("div"), h("div"), h("pre")];
  const everyone = h("input", { type: "checkbox", onchange: () => draw(latest) });
  const override = h("label.check", {}, everyone, "Keep those left out");
  const button = h("button.primary", { onclick: () => download(everyone.checked) }, "Export the corpus");
  const element = h("div.results", { hidden: true },
    panel("Assessors", people, h("p.muted.small", {},
      "Agreement is the mean ROUGE-1 recall of someone's extracts against the others' of the same documents. ",
      "As in the MUSE paper, anyone under 0.5 is left out.",
    )),
    panel("Train on the marks", size, h("div.row", {}, button, override), commands),
  );
  let latest;

  function draw({ assessors, documents, kept, target }) {
    const exported = everyone.checked ? documents : kept;
    element.hidden = !assessors.length;
    override.hidden = assessors.every((each) => each.kept);
    button.disabled = !exported;
    fill(people, table(["Name", "Extracts", "Agreement", "Export"], assessors.map(row)));
    fill(size, exported
      ? h("p", {}, `The corpus has ${counted(exported, "document")}. Export it, then train and publish:`)
      : notice("warn", "Every assessor is left out, so the corpus is empty."));
    fill(commands,
      h("span", {}, "muse-stream train marks.jsonl --out marked.json"),
      h("span", {}, `muse-stream model publish marked.json --activate ${target}`),
    );
  }

  const update = whenChanged((data) => draw((latest = data)));

  async function refresh(signal) {
    const data = await read("marking/assessors", { signal }).catch(() => null); // The document's place says why.
    if (data) update({ ...data, target: kafkaFlags(status.latest) });
  }

  return { element, refresh };
}

function kafkaFlags(latest) {
  if (!latest) return "";
  return `--broker ${latest.broker}${latest.prefix === "muse" ? "" : ` --prefix ${latest.prefix}`}`;
}

function row({ name, extracts, shared, agreement, kept }) {
  // Rounded down, so that 0.499 does not look like enough.
  const score = agreement === null
    ? h("span.muted", {}, "None shared yet")
    : h("span.agreement", { title: `Over ${counted(shared, "document")}` },
      bar(agreement, { low: 0, width: 1 }), number(Math.floor(agreement * 100 + 1e-9) / 100, 2));
  const verdict = kept ? h("span.tag.good", {}, "Kept") : h("span.tag.bad", {}, "Left out");
  return [isolated(name), number(extracts), score, verdict];
}

async function download(everyone) {
  try {
    const href = URL.createObjectURL(await (await request("marking/export", { query: { everyone } })).blob());
    h("a", { href, download: "marks.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toast(error.message);
  }
}
