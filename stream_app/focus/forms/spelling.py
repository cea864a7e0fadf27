"""Spellings that differ and still name the same thing: Erdoğan and Erdogan, 臺灣 and 台湾, U.S. and US."""

import re
import unicodedata
from functools import cache

import numpy as np
from opencc import OpenCC

from stream_app.jit.compiler import Ints
from stream_app.text.unicode.characters import read_characters

# A soft hyphen, which the hash of a word leaves out.
IGNORED = 0xAD

_ACCENTED = (range(0xC0, 0x250), range(0x370, 0x530), range(0x1E00, 0x2000))
_ACCENTS = (*range(0x300, 0x370), 0x93C, 0x9BC, 0xA3C)  # The last three are nuktas.
_NUKTA_LETTERS = (*range(0x958, 0x960), 0x9DC, 0x9DD, 0x9DF)
_HAN = range(0x3400, 0xA000)
_LOOK_ALIKES = dict(zip("łŁøØđĐðÐħĦəƏґҐךםןףץةىۃँ", "lLoOdDdDhHeEгГכמנפצهيہं", strict=True))
_DIGRAPHS = dict(zip("äöüøæœåđþ", ("ae", "oe", "ue", "oe", "ae", "oe", "aa", "dj", "th"), strict=True))
_WRITTEN_OUT = str.maketrans(_DIGRAPHS | {letter.upper(): two.title() for letter, two in _DIGRAPHS.items()})
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}|\b(?:[A-Z]\.)+[A-Z]\b")
_ACRONYM = re.compile(r"(?<![\w&])[A-Z]{2,3}(?![\w&])")
_SERVANT_OF = re.compile(r"عبد ?(?=ال)")


@cache
def plain_letters() -> Ints:
    """For each code point below 65,536, the one that stands for all of its variants."""
    plain = np.arange(0x10000, dtype=np.int32)
    for code in (*(code for block in _ACCENTED for code in block), *_NUKTA_LETTERS):
        if chr(code).isalpha():
            plain[code] = ord(unicodedata.normalize("NFD", chr(code))[0])
    plain[list(_ACCENTS)] = IGNORED
    for letter, usual in _LOOK_ALIKES.items():
        plain[plain == ord(letter)] = ord(usual)
    simplified = OpenCC("t2s").convert(" ".join(map(chr, _HAN))).split()
    for code, letter in zip(_HAN, simplified, strict=True):
        plain[code] = ord(letter) if ord(letter) in _HAN else code
    plain = plain[plain]
    # The table of folds is filled only for the characters that have been read.
    read_characters("".join(map(chr, np.unique(plain[plain != np.arange(len(plain))]).tolist())))
    return plain


def plain_spelling(text: str) -> str:
    plain = plain_letters()
    codes = (plain.item(ord(letter)) if ord(letter) < len(plain) else ord(letter) for letter in text)
    return "".join(chr(code) for code in codes if code != IGNORED)


def spelling_variants(name: str) -> set[str]:
    """The name, and those variants of it that differ by more than one letter for another."""
    variants = {name}
    if not name.isascii():
        variants.add(unicodedata.normalize("NFC", name).translate(_WRITTEN_OUT))
        if "عبد" in name:
            variants |= {_SERVANT_OF.sub("عبد", name), _SERVANT_OF.sub("عبد ", name)}
    if " & " in name:
        variants.add(name.replace(" & ", " and "))
    if "." in name:
        variants.add(_INITIALS.sub(lambda initials: initials[0].replace(".", ""), name))
    if not name.istitle():
        variants.add(_ACRONYM.sub(lambda acronym: ".".join(acronym[0]), name))
    return variants
