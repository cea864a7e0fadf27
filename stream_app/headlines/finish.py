"""A headline's last touches, and what is written when no phrase fits."""

import regex

from stream_app.headlines.headliner import HeadlineInput
from stream_app.limits import HeadlineLimit
from stream_app.text.analysis import CLOSED_CLASS, AnalyzedText
from stream_app.text.truncation import collapse, grapheme_ends

_MOST_KEYWORDS = 3
_SUSPECTS = frozenset("()[]{}（）【】《》〈〉「」『』\"“”„«»‹›'‘’‚")
# Not an apostrophe, even the one that opens 's-Hertogenbosch or '90s, nor
# the marks in Hebrew abbreviations and loan words.
_MARK = regex.compile(
    r"""[()\[\]{}（）【】《》〈〉「」『』«»‹›„‚]"""
    r"""|(?<!\p{Hebr})["“”]|["“”](?!\p{Hebr})|(?<![\p{L}\p{M}\d])['‘’](?![nst][\s-]|\d0s)"""
    r"""|(?<![\p{Hebr}])['‘’](?![\p{L}\d])"""
    r"""|(?<=[\p{Han}\p{Hangul}])['‘’]"""
)
_PAIRS = regex.compile(r"""\(\)|\[\]|\{\}|（）|【】|《》|〈〉|「」|『』|""|“”|„[“”]|””|«»|»«|‹›|''|‘’|‚‘""")
_WORD_END = regex.compile("[ '’]")
# Straight quotes pair up whichever way they face.
_OPENS_ON_CLOSING = regex.compile(r'[^"]*[^\s"(\[:]" ')
_POSSESSIVE = regex.compile(r"s['’] ")


def with_keywords(phrase: str, brief: HeadlineInput) -> str:
    """The UAM paper's fill: spare room takes keywords that the phrase lacks, after a bar."""
    bar, comma = ("|", ",") if brief.text.script in ("Hani", "Jpan") else (" | ", ", ")
    headline, count = phrase, 0
    for keyword in brief.keywords:
        longer, said = headline + (comma if count else bar) + keyword, headline.casefold()
        is_new = not any(word[:5] in said for word in keyword.casefold().split())
        if is_new and count < _MOST_KEYWORDS and brief.limit.holds(longer):
            headline, count = longer, count + 1
    return headline


def balanced(phrase: str) -> str:
    """A cut may fall inside a quotation. Then the marks go."""
    if _SUSPECTS.isdisjoint(phrase) or _marks_pair_up(phrase):
        return phrase
    return collapse(_MARK.sub("", phrase))


def _marks_pair_up(phrase: str) -> bool:
    marks = "".join(_MARK.findall(phrase))
    if '"' in marks and _OPENS_ON_CLOSING.match(phrase):
        return False
    while (rest := _PAIRS.sub("", marks)) != marks:
        marks = rest
    return not marks or (marks in ("'", "’") and bool(_POSSESSIVE.search(phrase)))


def capitalized(headline: str, text: AnalyzedText) -> str:
    """Georgian has capitals but opens no sentence with one, and "iPhone" is spelt as it is."""
    if not headline[0].islower() or text.script == "Geor" or not _WORD_END.split(headline, 1)[0].islower():
        return headline
    is_dotted = headline[0] == "i" and text.language in ("tr", "az")
    return ("İ" if is_dotted else headline[0].title()) + headline[1:]


def last_resort(brief: HeadlineInput) -> str:
    """Keywords, which claim nothing; else one word; else the graphemes that fit; else a dot."""
    text, limit = brief.text, brief.limit
    chosen: list[str] = []
    for keyword in brief.keywords:
        if limit.holds(", ".join([*chosen, keyword])):
            chosen.append(keyword)
    if chosen:
        return ", ".join(chosen)
    fits = (text.word_ends - text.word_starts <= min(limit)).nonzero()[0]
    for word in sorted(
        fits[:200].tolist(), key=lambda word: text.term_flags[text.terms[word]] & CLOSED_CLASS
    ):
        if limit.holds(spelling := text.source[text.word_starts[word] : text.word_ends[word]]):
            return spelling
    return _opening_graphemes(text, limit) or "."


def _opening_graphemes(text: AnalyzedText, limit: HeadlineLimit) -> str:
    start = text.word_starts.item(0) if len(text.terms) else text.sentence_starts.item(0)
    opening = collapse(text.source[start : start + min(limit) + 1])
    end = size = 0
    for grapheme_end in grapheme_ends(opening):
        size += len(opening[end:grapheme_end].encode())
        if size > limit.max_bytes or grapheme_end > limit.max_chars:
            break
        end = grapheme_end
    return opening[:end].rstrip()
