"""Cuts that would leave a phrase unfinished, though a tree may call the dependent optional."""

from stream_app.features.topic.collocations import code_points, is_among
from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.clause import child_with
from stream_app.headlines.clauses.grammar import MAIN_CLAUSES, OBLIGATORY_RELATIONS
from stream_app.headlines.clauses.table import Words
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, UNSPACED_WORD
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits

_SUBORDINATE = bits(ud.ADVCL, ud.ACL, ud.RELATIVE, ud.CCOMP)
_ARGUMENTS = bits(ud.OBJ, ud.XCOMP, ud.CCOMP, ud.NSUBJ)
_OBJECTS = bits(ud.OBJ, ud.XCOMP, ud.CCOMP)
_VOWELS = code_points("aeiouéèêâîAEIOUÉ")
_NOUNS = bits(ud.NOUN, ud.PROPN)
_NOUN_PHRASE = bits(ud.NOUN, ud.ADJ, ud.NUM)


@kernel_helper
def completes_head(words: Words, word: int) -> bool:
    head, relation, first = words[word].head, words[word].relation, words[word].first
    tag, after = words[head].tag, words[word].last + 1
    if OBLIGATORY_RELATIONS >> relation & 1 or (words[after - 1].cues & cues.ARGUMENT and word < head):
        return True
    if word < head and _NOUNS >> tag & 1 and words[first].tag == ud.ADP:
        return True  # "in Port Eldon, Marrow" and "for Ada's help", if the tree misplaces "in" or "for"
    if relation == ud.POSSESSOR:  # "its goals"
        return bool(words[word].tag == ud.PRON or words[word].tag == ud.DET)
    lacks_report = words[head].cues & cues.REPORT and not words[head].dependents & _OBJECTS
    if relation == ud.ADVCL and word < head and lacks_report:
        return True  # what was announced, where the verb comes last
    if relation == ud.ADVMOD:  # the "when" that opens a clause
        return bool(word == words[head].first and _SUBORDINATE >> words[head].relation & 1)
    if relation == ud.CONJ:  # A list of three stays whole.
        is_in_list = child_with(words, word, 1 << ud.CC) < 0 or child_with(words, head, 1 << ud.CONJ) != word
        return bool(is_in_list and _NOUNS >> tag & 1)
    if words[first if word > head else after % len(words)].pause:
        return False
    if words[head].cues & cues.SHELL and words[word].parent == head and tag != ud.VERB:
        return True  # "the person who ..."
    if first != head + 1 and after != head:
        return False
    if tag == ud.VERB:  # "suspected of fraud"
        return bool(_SUBORDINATE >> words[head].relation & 1 and child_with(words, head, _ARGUMENTS) < 0)
    if word < head:  # "two months ago", and in Japanese "on suspicion of murder"
        return bool(tag == ud.ADV or tag == ud.ADP or (tag == ud.NOUN and words[head].cues & cues.HEDGE))
    is_genitive = words[first].cues & cues.GENITIVE > 0
    if tag == ud.PROPN:  # "the University of Eldon"
        return bool(is_genitive and words[word].tag == ud.PROPN and words[head].relation != ud.FLAT)
    if tag != ud.NOUN:  # "some of them", "those who stayed"
        return bool(is_genitive or tag == ud.PRON or tag == ud.DET)
    is_bare = head > 0 and words[head - 1].relation == ud.CASE and not words[head - 1].cues & cues.GENITIVE
    return bool(
        (is_genitive and is_bare)  # "in front of"
        or (relation == ud.ACL and words[first].relation == ud.MARK)  # "a plan to sell"
        or (words[first].tag == ud.PROPN and not words[first].cues & cues.TIME)  # "the poet Ada Brill"
        or (words[head].relation == ud.APPOS and relation != ud.AMOD)  # "Ada Brill, the keeper of the light"
    )


@kernel_helper
def ends_early(words: Words, word: int) -> bool:
    """Whether the words before the subtree would stop in mid-phrase, wherever the tree hangs it."""
    first, head = words[word].first, words[word].head
    if word < head or words[first].pause or (words[word].cues | words[first].cues) & cues.TIME:
        return False
    last = first - 1
    row = words[last]
    if row.cues & cues.SHELL or (row.cues & cues.REPORT and row.tag == ud.ADP):
        return True  # "gave insight into", "remains in doubt", "according to"
    if words[first].tag == ud.PART and first < word and words[first + 1].tag == ud.AUX:
        return True  # "was shown on Monday to have"
    if row.pause and last > words[0].order and row.tag != ud.PROPN and row.relation != ud.NSUBJ:
        return True  # ", two of them badly"
    if row.tag == ud.VERB and words[first].cues & cues.COMPLETER:
        return True  # "accused of", "entered into"
    if row.tag == words[word].tag == ud.VERB and words[first].relation == ud.CC and word == first + 1:
        return True  # "shot and killed"
    if row.tag == ud.VERB and head == last:
        is_side_clause = not MAIN_CLAUSES >> row.relation & 1  # "a law that lets it proceed with"
        return bool(is_side_clause and words[word].relation == ud.OBL and not row.dependents & _OBJECTS)
    if not words[first].cues & cues.GENITIVE or last <= words[0].order:
        return False
    # "announced the sudden closure of", "won the 2008 edition of"
    has_noun = False
    while last and _NOUN_PHRASE >> words[last].tag & 1 and not words[last].pause:
        has_noun, last = has_noun or words[last].tag == ud.NOUN, last - 1
    return bool(has_noun and words[last].tag == ud.DET)


@kernel_helper
def leaves_bare(words: Words, word: int) -> bool:
    """Whether the cut leaves a head that says little alone: "watch the release", "the firm has entered"."""
    head, first = words[word].head, words[word].first
    if words[word].relation == ud.COMPOUND and words[word].word_flags & UNSPACED_WORD:
        return True  # Japanese and Chinese write a long name as a compound.
    if first != head + 1 or words[first].pause or (words[word].cues | words[first].cues) & cues.TIME:
        return False
    if words[head].tag == ud.VERB:
        return bool(words[word].relation == ud.OBL and child_with(words, head, _OBJECTS) < 0)
    is_restriction = words[first].cues & cues.GENITIVE or _SUBORDINATE >> words[word].relation & 1
    return bool(words[head].tag == ud.NOUN and is_restriction)


@kernel_helper
def precedes_subject(words: Words, word: int) -> bool:
    """Whether it is a verb whose subject follows. With nothing before it, German reads as a question."""
    is_helper = words[word].relation == ud.AUXILIARY or words[word].relation == ud.COP
    if not is_helper and words[word].tag != ud.VERB and words[word].tag != ud.AUX:
        return False
    return bool(
        child_with(words, words[word].head if is_helper else word, 1 << ud.NSUBJ | 1 << ud.EXPL) > word
    )


@kernel_helper
def is_inserted(words: Words, verb: int) -> bool:
    """Whether a lone comma parts it from its subject, as in "the council, gathered in haste, has voted"."""
    subject = child_with(words, verb, 1 << ud.NSUBJ)
    if subject < 0 or words[subject].last + 1 != verb or not words[verb].pause:
        return False
    commas = 0
    for word in range(words[subject].first + 1, verb):
        commas += words[word].pause > 0
    # The real main verb then hangs on it, with no subject of its own.
    other = child_with(words, verb, 1 << ud.PARATAXIS | 1 << ud.CONJ)
    return bool(not commas and other > verb and not words[other].dependents & 1 << ud.NSUBJ)


@kernel_helper
def jars_with_article(codes: Ints, words: Words, word: int) -> bool:
    """Whether the cut would leave "an ferry", "le avion", or the "de" of "de grandes villes" on its noun."""
    first, after = words[word].first, (words[word].last + 1) % len(words)
    if not first or word > words[word].head or not words[first - 1].cues & cues.ELISION:
        return False
    if words[first - 1].cues & cues.GENITIVE and words[word].relation == ud.AMOD:
        return True
    return is_among(codes[words[first].start], _VOWELS) != is_among(codes[words[after].start], _VOWELS)


@kernel_helper
def is_tied(words: Words, word: int) -> bool:
    """Whether no cut may fall before the word, whatever the tree says: "well-known", "nearly 20", "9 May"."""
    if not word or words[word].pause:
        return False
    # A number goes with an estimate or a date on either side of it.
    before = words[word - 1].cues | cues.TIME * (words[word - 1].word_flags & HAS_DIGIT > 0)
    after = words[word].cues | (cues.TIME | cues.ESTIMATE) * (words[word].word_flags & HAS_DIGIT > 0)
    return bool(words[word].bound or before & after & (cues.TIME | cues.ESTIMATE))


@kernel_helper
def splits_name(words: Words, word: int) -> bool:
    """Whether the cut leaves "Yard" of "Scotland Yard". A title may go from before a name of two words."""
    head = words[word].head
    edge = words[word].first if word > head else (words[word].last + 1) % len(words)
    if words[edge].pause or not words[edge].word_flags & words[edge - 1].word_flags & CAPITALIZED:
        return False
    left, right = words[edge - 1], words[edge]
    # Inside a sentence, an adjective has a capital because it is part of a name, as in "Prime Minister".
    is_name = left.tag == ud.PROPN or right.tag == ud.PROPN or (left.tag == ud.ADJ and edge > 1)
    if not is_name or (left.cues | right.cues) & cues.TIME:
        return False
    return not (
        edge == head and words[word].relation == ud.NMOD and child_with(words, head, 1 << ud.FLAT) >= 0
    )
