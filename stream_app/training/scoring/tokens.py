"""The words that ROUGE counts. They do not depend on a model's options, so all models are scored alike."""

import unicodedata

import regex

_LETTER = r"[\p{L}\p{M}\p{N}]"
_IDEOGRAPHIC = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_UNSPACED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_TOKEN = regex.compile(
    rf"([{_LETTER}--{_IDEOGRAPHIC}--{_UNSPACED}]+|{_IDEOGRAPHIC})|([{_LETTER}&&{_UNSPACED}]+)", regex.V1
)


def tokenize(text: str) -> list[str]:
    """Case-folded words. Without spaces: single Han and kana, and three letters at a time elsewhere."""
    tokens: list[str] = []
    for word, run in _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            tokens.append(word)
        else:
            tokens.extend(run[start : start + 3] for start in range(max(1, len(run) - 2)))
    return tokens
