"""Says in words why a `standalone` model chose, brought along or passed over each sentence."""

import numpy as np

from stream_app.selection.budget import spend
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.extract import Extract
from stream_app.selection.units import Units
from stream_app.text.discourse import reasons

# The first that applies is given.
_EXCLUSIONS = {
    reasons.IS_FURNITURE: "it is not part of the story, but a heading, caption, notice or the like",
    reasons.BROKEN_QUOTATION: "its quotation has no start or no end",
    reasons.NO_SPEAKER: "it is a quotation with no speaker",
    reasons.NEEDS_TOO_MUCH: "it needs too many other sentences",
    reasons.NEEDS_UNUSABLE: "it needs a sentence that cannot be used",
    reasons.IS_TITLE: "it repeats the title",
    reasons.NO_CONTEXT: "it refers to something that the text has not given",
    reasons.IS_QUESTION: "it is a question",
    reasons.FRAGMENT: "it is too short to say anything alone",
}
_NEEDS = {
    reasons.FOR_QUOTATION: "to keep a quotation whole",
    reasons.FOR_SPEAKER: "to show who is speaking",
    reasons.FOR_PRONOUN: "to show what a pronoun refers to",
    reasons.FOR_CONNECTIVE: "to show what a connective follows on from",
    reasons.FOR_COLON: "to keep both sides of a colon or a line break",
    reasons.FOR_SUBJECT: "to show what it is about",
    reasons.FOR_NAME: "to introduce a name or a thing",
}


def explain_choices(extract: Extract, units: Units, first: int = 0) -> list[str]:
    """One reason for each sentence of the text. A reason counts sentences from `first`."""
    chosen = [each.sentence for each in sorted(extract.sentences, key=lambda each: each.rank)]
    why = dict.fromkeys(chosen, "chosen for its score")
    for sentence in reversed(chosen):
        purpose = _first_that_applies(_NEEDS, units.reasons.item(sentence))
        if purpose:
            needed = (each for each in units.members(sentence) if each in why and each != sentence)
            why |= dict.fromkeys(needed, f"brought along for sentence {sentence + first}, {purpose}")
            why[sentence] = "chosen for its score"
    for sentence in why.keys() & set(extract.preferred):
        why[sentence] = "chosen for a match with the query or the watchlist"
    if units.lead in why and units.lead not in extract.preferred:
        why[units.lead] = "chosen as the opening, which says what happened"
    if extract.truncated:
        why = dict.fromkeys(chosen, "cut, because nothing fits whole")
    left = spend(extract.budget, np.array(chosen, np.int32)).duplicate_group
    said = {units.groups.item(each): each for each in chosen}
    return [
        why.get(sentence)
        or f"passed over: {_why_not(units, sentence, said, left[sentence] != EXCLUDED, first)}"
        for sentence in range(len(left))
    ]


def _why_not(units: Units, sentence: int, said: dict[int, int], fits: bool, first: int) -> str:
    """`said` has the chosen sentence of each group."""
    group, flags = units.groups.item(sentence), units.reasons.item(sentence)
    if group == EXCLUDED:
        return _first_that_applies(_EXCLUSIONS, flags) or "it is the title, a caption, a credit or the like"
    if group in said:
        return f"it says the same as sentence {said[group] + first}"
    if fits:
        return "it adds too little"
    missing = [
        each + first for each in units.members(sentence) if each != sentence and each not in said.values()
    ]
    if not missing:
        return "it does not fit in the length that is left"
    purpose = _first_that_applies(_NEEDS, flags) or "to make sense"
    return f"it needs sentence {', '.join(map(str, missing))} {purpose}, and they cannot all be added"


def _first_that_applies(texts: dict[int, str], flags: int) -> str:
    return next((text for flag, text in texts.items() if flags & flag), "")
