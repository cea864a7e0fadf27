"""Decides whether a document's title will do as its headline."""

from stream_app.headlines.headliner import HeadlineInput
from stream_app.text.analysis import FUNCTION_WORD
from stream_app.text.truncation import collapse

_FEWEST_WORDS = 3


def fitting_title(brief: HeadlineInput) -> str | None:
    """The title, if it fits, is more than a label, and is about this text, unlike "Breaking news today"."""
    text = brief.text
    if len(text.title_terms) < _FEWEST_WORDS or not brief.limit.holds(title := collapse(text.title)):
        return None
    # Terms are numbered by first occurrence, so those that only the title has come after the text's.
    stems = text.stem_hashes[: text.terms.max(initial=-1) + 1].tolist()
    content = (term for term in text.title_terms.tolist() if not text.term_flags.item(term) & FUNCTION_WORD)
    return None if set(map(text.stem_hashes.item, content)).isdisjoint(stems) else title
