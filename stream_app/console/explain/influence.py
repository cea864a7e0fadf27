"""Measures what a `coverage` model looks for in a word, since its network's weights cannot be read."""

from collections.abc import Sequence

import numpy as np

from stream_app.features.inputs import EVERY_WORD
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.document import Document
from stream_app.selection.coverage import term_evidence as rows
from stream_app.selection.coverage.evidence import Inputs
from stream_app.selection.coverage.network import USED, Network, predict

# The other rows describe the document, and are the same for all its words.
EVIDENCE = {
    rows.FREQUENCY: "Frequent",
    rows.SPREAD: "In many sentences",
    rows.STEM_FREQUENCY: "Its stem is frequent",
    rows.EARLINESS: "Used early and often",
    rows.BEFORE_VARIETY: "Follows varied words",
    rows.AFTER_VARIETY: "Comes before varied words",
    rows.FIRST_WORD: "Many words before its first use",
    rows.FIRST_SENTENCE: "Many sentences before its first use",
    rows.FIRST_SHARE: "First used near the end",
    rows.IN_LEAD: "In the first sentence",
    rows.IN_TITLE: "In the title",
    rows.STEM_IN_TITLE: "Its stem is in the title",
    rows.LENGTH: "Long",
    rows.IS_FUNCTION: "A function word",
    rows.DIGIT: "Has a digit",
    rows.CAPITALS: "Capitalized",
    rows.QUOTED: "In quotation marks",
    rows.BRACKETED: "In brackets",
    rows.OPENS_SENTENCE: "Early in its sentences",
    rows.IN_HEADING: "In headings or captions",
    rows.TITLE_CONTEXT: "Among the title's words",
    rows.LEAD_CONTEXT: "Among the first sentence's words",
    rows.TOPIC_CONTEXT: "Among recurring words",
}


def influences(network: Network, samples: Sequence[Document]) -> dict[str, float]:
    """The mean change in a word's log odds, across one standard deviation of each kind of evidence."""
    evidence = np.concatenate([_evidence(sample) for sample in samples], axis=1)
    changes = {}
    for row, label in EVIDENCE.items():
        step = np.zeros_like(evidence)
        step[row] = evidence[row].std() / 2
        above, below = predict(network, evidence + step), predict(network, evidence - step)
        changes[label] = float((above - below)[USED].mean())
    return changes


def _evidence(document: Document) -> Inputs:
    table = analyze_document(document).table
    views = table.inputs(EVERY_WORD)
    return rows.term_evidence(table.text.arrays, views.term_bags, views.edges)
