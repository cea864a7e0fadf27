// How far the assessors agree, who is exported, and how to train on the corpus.

import { change, read, request } from "../parts/api.js";
import { bar } from "../parts/bars.js";
import { toast } from "../parts/dialogs.js";
import { fill, h, notice, panel, saveFile, table, whenChanged } from "../parts/dom.js";
import { counted, isolated, number } from "../parts/text.js";

const DECISIONS = { null: "By agreement", true: "Keep", false: "Drop" };

export function assessorsPanel(rename) {
  const [people, size, steps] = [h("div"), h("p"), h("div")];
  const button = h("button.primary", { onclick: download }, "Export the corpus");
  const element = h("div.results.stack", { hidden: true },
    panel("Assessors", people, h("p.muted.small", {},
      "Agreement is the mean ROUGE-1 recall of someone's extracts against the others' of the same documents. ",
      "While anyone is under 0.5, the lowest is left out and the rest are scored again.",
    )),
    panel("Train on the marks", h("div.row", {}, button, size), steps),
  );

  const drawPeople = whenChanged(({ assessors, kept }) => {
    const focused = people.contains(document.activeElement) && document.activeElement.ariaLabel;
    element.hidden = !assessors.length;
    button.disabled = !kept;
    fill(people, table(["Name", "Extracts", "Agreement", "Export", "Decision"], assessors.map(row)));
    fill(size, kept ? `The corpus has ${counted(kept, "document")}.` : "Every assessor is left out, so it is empty.");
    [...people.querySelectorAll("[aria-label]")].find((each) => each.ariaLabel === focused)?.focus();
  });

  const drawSteps = whenChanged((answer) => fill(steps, answer.problem
    ? notice("warn", "The commands need the broker, to find the running model. ", answer.problem)
    : h("ol.steps", {}, answer.map(({ text, commands }) => h("li", {},
      h("p", {}, text),
      commands.length && h("pre", {}, commands.map((command) => h("span", {}, command))),
    )))));

  function row({ name, extracts, shared, agreement, kept, decision }) {
    // Rounded down, so that 0.499 does not look like enough.
    const score = agreement === null
      ? h("span.muted", {}, "Nobody to compare with")
      : h("span.agreement", { title: `Over ${counted(shared, "document")}` },
        bar(agreement, { low: 0, width: 1 }), number(Math.floor(agreement * 100 + 1e-9) / 100, 2));
    const choices = h("select", { "aria-label": `Keep or drop ${name}`, onchange: () => decide(name, choices, decision) },
      Object.entries(DECISIONS).map(([value, label]) => h("option", { value, selected: value === `${decision}` }, label)),
    );
    const renaming = h("button.quiet", { "aria-label": `Rename ${name}`, onclick: () => rename(name) }, "Rename");
    const verdict = kept ? h("span.tag.good", {}, "Kept") : h("span.tag.bad", {}, "Left out");
    return [[isolated(name), " ", renaming], number(extracts), score, verdict, choices];
  }

  async function decide(assessor, choices, before) {
    try {
      await change("marking/decide", { assessor, keep: JSON.parse(choices.value) });
    } catch (error) {
      choices.value = `${before}`;
      toast(error.message);
    }
    refresh();
  }

  async function refresh(signal) {
    const data = await read("marking/assessors", { signal }).catch(() => null); // The document's place says why.
    if (data) drawPeople(data);
    if (element.hidden) return;
    const answer = await read("training-steps", { signal }).catch((error) => ({ problem: error.message }));
    if (!signal?.aborted) drawSteps(answer);
  }

  return { element, refresh };
}

async function download() {
  try {
    saveFile("marks.jsonl", await (await request("marking/export")).blob());
  } catch (error) {
    toast(error.message);
  }
}
