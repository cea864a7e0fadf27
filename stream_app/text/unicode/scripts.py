"""Writing systems, by their ISO 15924 codes."""

from stream_app.jit.compiler import Ints

_NAMED = """
    Latn Cyrl Arab Hani Hira Kana Hang Deva Hebr Grek Thai Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh
    Laoo Tibt Mymr Geor Armn Ethi Khmr Thaa Syrc Nkoo Mong Bopo Yiii Cher Cans Tfng Adlm Olck Mtei Java
    Bali Sund Bugi Batk Tglg Lana Tale Talu Tavt Cham Limb Lepc Lisu Vaii Bamu Cakm Rohg Newa Sylo Saur
    Kali Hmng Plrd Osge Copt Glag Goth Runr Ogam Samr Mand
"""
# A script's number is its place here. No character has number 0; Zzzz is for letters of other scripts.
SCRIPTS = ("", "Zyyy", *_NAMED.split(), "Zzzz")
NO_SCRIPT = SCRIPTS.index("Zyyy")
HAN, HIRAGANA, KATAKANA, HANGUL = map(SCRIPTS.index, ("Hani", "Hira", "Kana", "Hang"))
LATIN, CYRILLIC, HEBREW, THAI = map(SCRIPTS.index, ("Latn", "Cyrl", "Hebr", "Thai"))


def numbers_of(script: str) -> tuple[int, int]:
    """The first and last number of the scripts that a text in this one is written in."""
    return (HAN, HANGUL) if script in ("Hani", "Jpan", "Kore") else (SCRIPTS.index(script),) * 2


def main_script(words_by_script: Ints) -> str:
    """The script of most words. Japanese and Korean each count as one, Han characters included."""
    counts: list[int] = words_by_script.tolist()
    han, kana, hangul = counts[HAN], counts[HIRAGANA] + counts[KATAKANA], counts[HANGUL]
    counts[NO_SCRIPT] = 0
    counts[HAN] = han + kana + hangul
    most = max(counts)
    if most == 0:
        return "Zyyy"
    if counts[HAN] < most:
        return SCRIPTS[counts.index(most)]
    if 4 * hangul > most and hangul > kana:
        return "Kore"
    return "Jpan" if 10 * kana > most else "Hani"
