"""Decides whether a document's title will do as its headline."""

import regex

from stream_app.headlines.headliner import HeadlineInput
from stream_app.text.analysis import FUNCTION_WORD, IN_DATELINE, NOT_STORY, AnalyzedText
from stream_app.text.truncation import collapse
from stream_app.text.unicode.characters import PADDING
from stream_app.text.words.tokenizer import START, find_words

_FEWEST_WORDS = 3
_LONGEST_SITE = 6  # words
_LONGEST_TITLE = 2000  # characters in which a site's name is looked for
_OPENING_SENTENCES = 2
_SEPARATOR = regex.compile(
    r"(?P<bar> ?[|｜] ?| (?:::|·|•|») |(?<=\p{Han})_)| [-–—]+ |(?<=\p{Han})[-－](?=\p{Han})"
)
_DOMAIN = regex.compile(r"[\w.-]+\.[a-z]{2,}")


def fitting_title(brief: HeadlineInput) -> str | None:
    """The title, if it fits, is more than a label, and is about this text, unlike "Breaking news today"."""
    text = brief.text
    if len(text.title_terms) < _FEWEST_WORDS:
        return None
    title, terms = _without_site(text)
    if len(terms) < _FEWEST_WORDS or not brief.limit.holds(title):
        return None
    # Terms are numbered by first occurrence, so those that only the title has come after the text's.
    stems = text.stem_hashes[: text.terms.max(initial=-1) + 1].tolist()
    return None if _content_stems(text, terms).isdisjoint(stems) else title


def _content_stems(text: AnalyzedText, terms: list[int]) -> set[int]:
    return {text.stem_hashes.item(term) for term in terms if not text.term_flags.item(term) & FUNCTION_WORD}


def _without_site(text: AnalyzedText) -> tuple[str, list[int]]:
    """The title and its terms, less the names of a site and its sections at the end."""
    title, terms = collapse(text.title), text.title_terms.tolist()
    if len(title) > _LONGEST_TITLE or not (separators := list(_SEPARATOR.finditer(title))):
        return title, terms
    starts = find_words(title + PADDING)[2][START]
    for separator in reversed(separators):
        count = int(starts.searchsorted(separator.start()))
        tail, tail_terms = title[separator.end() :], terms[count:]
        if count < _FEWEST_WORDS or len(tail_terms) > _LONGEST_SITE:
            break
        if not (separator["bar"] or _DOMAIN.fullmatch(tail) or _is_site(text, tail, tail_terms)):
            break
        title, terms = title[: separator.start()], terms[:count]
    return title, terms


def _is_site(text: AnalyzedText, tail: str, terms: list[int]) -> bool:
    """After a dash may also stand who says so, as in "Talks fail - sources", or the rest of the news."""
    if tail.islower() or sum(word.islower() and len(word) > 3 for word in tail.split()) > 1:
        return False
    prose = (text.sentence_flags & NOT_STORY == 0).nonzero()[0][:_OPENING_SENTENCES].tolist()
    words = (word for each in prose for word in range(*text.first_words[each : each + 2]))
    told = [text.terms.item(word) for word in words if not text.word_flags.item(word) & IN_DATELINE]
    return not _content_stems(text, terms) <= _content_stems(text, told)
