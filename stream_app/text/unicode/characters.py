"""What kind of character each code point is: bits, with the number of its script above them."""

from functools import cache
from typing import Any

import numpy as np
import regex

from stream_app.jit.compiler import Ints, kernel
from stream_app.text.unicode.folding import fold_block
from stream_app.text.unicode.scripts import NO_SCRIPT, SCRIPTS

LETTER = 1 << 0
DIGIT = 1 << 1
MARK = 1 << 2  # belongs to the grapheme before it
JOINS = 1 << 3  # continues a word
BLANK = 1 << 4  # white space, or invisible
SPACE = 1 << 5
NEWLINE = 1 << 6
UPPER = 1 << 7
LOWER = 1 << 8
UNSPACED = 1 << 9  # a letter of a script that puts no space between words
VOWEL = 1 << 10  # any cased letter but a plain consonant
DOT = 1 << 11  # may end a sentence, or an abbreviation
STOP = 1 << 12  # ends a sentence, unless what follows continues it
FULL_STOP = 1 << 13  # has no other use, and needs no space after it
ASKS = 1 << 14
QUOTE = 1 << 15
OPENS = 1 << 16
CLOSES = 1 << 17
PAUSE = 1 << 18
DASH = 1 << 19
BULLET = 1 << 20  # opens an item, or a stray tag
# These depend on context, so they are set for each document and not in the table.
STARTS_WORD = 1 << 21
INSIDE_QUOTES = 1 << 22
INSIDE_BRACKETS = 1 << 23
SCRIPT_SHIFT = 24

ANY_STOP = DOT | STOP | FULL_STOP
# Kernels look two characters ahead, and one behind the first, without checking bounds.
PADDING = "\n\n"

_MARKS = r"\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\u200d"
_LETTERS = rf"[\p{{L}}\p{{Nl}}--[{_MARKS}\p{{DI}}\u0640]]"
_CLASSES = {
    LETTER: _LETTERS,
    DIGIT: r"\d",
    MARK: _MARKS,
    JOINS: rf"\p{{L}}\p{{Nl}}\d{_MARKS}׳՚-՜՞[\p{{Cf}}--\u200b]",
    BLANK: rf"\s\p{{Cc}}[\p{{DI}}--[{_MARKS}]]",
    SPACE: r"\s\x1c-\x1f",
    NEWLINE: r"\n\r\v\f\x85\u2028\u2029",
    UPPER: r"[\p{Lu}\p{Lt}--\p{Geor}]",
    LOWER: r"[\p{Ll}--\p{Geor}]",  # Georgian sentences open on a small letter
    UNSPACED: _LETTERS + r"&&[\p{Hani}\p{Hira}\p{Kana}\p{Thai}\p{Laoo}\p{Khmr}\p{Mymr}\p{Tibt}ーｰ〆]",
    VOWEL: r"[\p{Ll}\p{Lu}--[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZłśżбвгджзк-нп-тф-щБВГДЖЗК-НП-ТФ-Щ]]",
    DOT: r".．․﹒",
    STOP: r"!?…‼‽⁇⁈⁉\u037e",
    FULL_STOP: r"[\p{Sentence_Terminal}།༎៕--[.．․﹒!?‼‽⁇⁈⁉၊]]",
    ASKS: r"?？؟⁇⁈⁉‽፧՞\u037e",
    QUOTE: r"\p{Quotation_Mark}",
    OPENS: r"[\p{Ps}¿¡--[„‚]]",
    CLOSES: r"\p{Pe}",
    PAUSE: r",;:，、；：､،؛՝፣፤፥၊",
    DASH: r"\p{Pd}=＝",
    BULLET: r"*<•‣⁃∙▪▫■□●○◦◆◇▶►▸➢➤✓✔※",
}
_BLOCK = 512

# Filled block by block as code points turn up, because all of Unicode would take a second.
_KINDS = np.zeros(0x110000, np.int32)
FOLDS = np.zeros((0x110000, 3), np.uint64)


def read_characters(padded: str) -> tuple[Ints, Ints, int]:
    """The code points of a string, the kind of each, and all of those kinds together."""
    codes = np.array([padded]).view(np.int32)
    kinds = np.empty(len(codes), np.int32)
    while (seen := _look_up(codes, _KINDS, kinds)) < 0:
        for block in set((codes[kinds == 0] // _BLOCK).tolist()):
            _fill(block * _BLOCK)
    return codes, kinds, seen


@kernel
def _look_up(codes: Ints, table: Ints, kinds: Ints) -> int:
    seen = 0
    for i in range(len(codes)):
        kind = table[np.uint32(codes[i])]
        kinds[i] = kind
        seen |= kind if kind else -1
    return seen


def _fill(first: int) -> None:
    block = np.arange(first, first + _BLOCK, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.full(_BLOCK, NO_SCRIPT << SCRIPT_SHIFT, np.int32)
    assigned, scripts, classes = _patterns()
    if assigned.search(block):
        for run in scripts.finditer(block):
            kinds[run.start() : run.end()] = NO_SCRIPT + run.lastindex << SCRIPT_SHIFT
        for bit, pattern in classes.items():
            for run in pattern.finditer(block):
                kinds[run.start() : run.end()] |= bit
        unlettered = kinds & LETTER == 0
        kinds[unlettered] = kinds[unlettered] & (1 << SCRIPT_SHIFT) - 1 | NO_SCRIPT << SCRIPT_SHIFT
        FOLDS[first : first + _BLOCK] = fold_block(block)
    _KINDS[first : first + _BLOCK] = kinds


@cache
def _patterns() -> tuple[Any, Any, dict[int, Any]]:
    named = "|".join(rf"(\p{{sc={script}}}+)" for script in SCRIPTS[NO_SCRIPT + 1 : -1])
    return (
        regex.compile(r"[^\p{Cn}\p{Co}\p{Cs}]"),
        regex.compile(rf"{named}|([\p{{L}}--\p{{sc=Zyyy}}])", regex.V1),
        {bit: regex.compile(f"[{members}]+", regex.V1) for bit, members in _CLASSES.items()},
    )
