"""Checks on the places where words are left out. They go by order and marks, as the tree may be wrong."""

from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.table import Words
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import IN_QUOTES
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits
from stream_app.text.syntax.words import APOSTROPHE, COLON, mark_of

_S = ord("s")
_NOUNS = bits(ud.NOUN, ud.PROPN)
_VERBS = bits(ud.VERB, ud.AUX)
_ADDITIONS = bits(ud.APPOS, ud.NMOD, ud.FLAT, ud.ACL, ud.RELATIVE)
_MODIFIERS = _ADDITIONS | bits(ud.OBL, ud.ADVCL, ud.ADVMOD, ud.AMOD, ud.CONJ, ud.DEP)


@kernel_helper
def find_sequels(codes: Ints, words: Words) -> None:
    """Gives a word the later one that finishes what it begins."""
    for word in range(len(words) - 1):
        end, after = words[word].end, words[word + 1]
        is_plural = codes[end - 2] == _S and not words[word].word_flags & IN_QUOTES
        if (codes[end - 1] == _S or is_plural) and mark_of(codes[end - 2 + is_plural]) & APOSTROPHE:
            _tie_owner(words, word)
        elif after.tag == ud.AUX and not after.pause and _NOUNS >> words[word].tag & 1:
            # "announced her mother is to leave"
            words[word].sequel = (word + 1) * (word > words[0].order and after.head > word)
        elif words[word].pause and mark_of(words[word].pause) & COLON:
            for other in range(len(words) - 1, word, -1):
                words[word].sequel = other if _VERBS >> words[other].tag & 1 else words[word].sequel


@kernel_helper
def _tie_owner(words: Words, marked: int) -> None:
    """In "ended Ada Quill, the mayor of Eldon's inquiry", the name and the title need the rest."""
    owned = marked + 1
    while owned + 1 < len(words):
        after = words[owned + 1]
        is_whole = _NOUNS >> words[owned].tag & 1 and not _NOUNS >> after.tag & 1
        if not after.bound and (is_whole or after.pause or after.closed or after.cues & cues.TIME):
            break
        owned += 1
    words[marked].sequel = owned
    # "Tom Reed, the mayor's brother, has left" does say that Tom Reed has left.
    is_aside = False
    for word in range(owned + 1, words[0].order + 1):
        is_aside |= words[word].pause > 0
    for word in range(marked, 0, -1):
        is_genitive = words[word].cues & cues.GENITIVE > 0
        if not is_genitive and (_VERBS | 1 << ud.ADP) >> words[word].tag & 1 and word < marked:
            break
        if is_genitive or words[word].bound or (words[word].pause and not is_aside):
            words[word - 1].sequel = marked
        if words[word].pause:
            break


@kernel_helper
def joins_up(words: Words) -> bool:
    """Whether the kept words leave nothing unfinished, and no phrase lands on a word that is not its own."""
    before, has_rival = -1, False
    for word in range(len(words)):
        row = words[word]
        if not row.kept:
            # What follows may belong to a verb, a superlative or an open aside that is left out.
            has_rival |= row.tag == ud.VERB or row.cues & cues.SUPERLATIVE > 0
            has_rival |= row.pause > 0 and not words[_next_kept(words, word)].pause
            continue
        if row.sequel and not words[row.sequel].kept:
            return False
        if before < word - 1 and not _can_resume(words, before, word, has_rival):
            return False
        before, has_rival = word, False
    return True


@kernel_helper
def _next_kept(words: Words, word: int) -> int:
    while word + 1 < len(words) and not words[word].kept:
        word += 1
    return word


@kernel_helper
def _can_resume(words: Words, before: int, word: int, has_rival: bool) -> bool:
    phrase = word
    while words[phrase].depth and words[words[phrase].parent].first > before:
        phrase = words[phrase].parent
    row, is_name = words[phrase], words[word].tag == ud.PROPN
    if words[word].pause and _is_apposition(words, word) and not (before < 0 and is_name):
        return False
    if before < 0:
        return True
    # "A student [at the school in Eldon], Marrow": a name or modifier after a comma needs its neighbour.
    if words[word].pause and (is_name or (row.first == word > row.head and _ADDITIONS >> row.relation & 1)):
        return False
    if not has_rival or row.head > before or not _MODIFIERS >> row.relation & 1:
        return True
    # A source, a condition or a denial bears on the whole clause, wherever it stands.
    for other in range(word, row.last + 1):
        if words[other].cues & (cues.FRAME | cues.REPORT | cues.NEGATES) and words[other].needed:
            return True
    return False


@kernel_helper
def _is_apposition(words: Words, first: int) -> bool:
    """As in "said a report by Eldon Watch, a charity, two ships sank", where it can pass for a subject."""
    if words[first].tag != ud.DET:
        return False
    for word in range(first + 1, len(words)):
        if _VERBS >> words[word].tag & 1 or words[word].pause:
            return bool(words[word].pause and words[word].tag in (ud.DET, ud.NUM))
    return False
