"""Cuts that would leave a phrase unfinished, though a tree may call the dependent optional."""

from stream_app.features.topic.collocations import code_points, is_among
from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.clause import Clause, child_with
from stream_app.headlines.clauses.grammar import OBLIGATORY_RELATIONS
from stream_app.headlines.clauses.opening import Opening
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, UNSPACED_WORD
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits
from stream_app.text.syntax.parser import Tree

_SUBORDINATE = bits(ud.ADVCL, ud.ACL, ud.RELATIVE, ud.CCOMP)
_ARGUMENTS = bits(ud.OBJ, ud.XCOMP, ud.CCOMP, ud.NSUBJ)
_OBJECTS = bits(ud.OBJ, ud.XCOMP, ud.CCOMP)
_VOWELS = code_points("aeiouéèêâîAEIOUÉ")
_NOUNS = bits(ud.NOUN, ud.PROPN)


@kernel_helper
def completes_head(opening: Opening, tree: Tree, clause: Clause, word: int) -> bool:
    head, relation, first = tree.heads[word, 0], tree.relations[word], clause.firsts[word]
    tag, after = tree.tags[head], clause.lasts[word] + 1
    if OBLIGATORY_RELATIONS >> relation & 1 or (clause.cues[after - 1] & cues.ARGUMENT and word < head):
        return True
    if relation == ud.POSSESSOR:  # "its goals"
        return bool(tree.tags[word] == ud.PRON or tree.tags[word] == ud.DET)
    if relation == ud.ADVMOD:  # the "when" that opens a clause
        return bool(word == clause.firsts[head] and _SUBORDINATE >> tree.relations[head] & 1)
    if relation == ud.CONJ:  # A list of three stays whole.
        is_in_list = child_with(tree, word, 1 << ud.CC) < 0 or child_with(tree, head, 1 << ud.CONJ) != word
        return bool(is_in_list and _NOUNS >> tag & 1)
    if opening.pauses[first if word > head else after % len(opening.pauses)]:
        # "In Port Eldon, Marrow", parsed as if the region were the head
        return bool(word < head and _NOUNS >> tag & 1 and tree.tags[first] == ud.ADP)
    if clause.cues[head] & cues.SHELL and clause.heads[word] == head:  # "the person who ..."
        return True
    if first != head + 1 and after != head:
        return False
    if tag == ud.VERB:  # "suspected of fraud"
        return bool(_SUBORDINATE >> tree.relations[head] & 1 and child_with(tree, head, _ARGUMENTS) < 0)
    if word < head:  # "two months ago", and in Japanese "on suspicion of murder"
        return bool(tag == ud.ADV or tag == ud.ADP or (tag == ud.NOUN and clause.cues[head] & cues.HEDGE))
    is_genitive = clause.cues[first] & cues.GENITIVE > 0
    if tag == ud.PROPN:  # "the University of Eldon"
        return bool(is_genitive and tree.tags[word] == ud.PROPN and tree.relations[head] != ud.FLAT)
    if tag != ud.NOUN:  # "some of them", "those who stayed"
        return bool(is_genitive or tag == ud.PRON or tag == ud.DET)
    is_bare = head > 0 and tree.relations[head - 1] == ud.CASE and not clause.cues[head - 1] & cues.GENITIVE
    return bool(
        (is_genitive and is_bare)  # "in front of"
        or (relation == ud.ACL and tree.relations[first] == ud.MARK)  # "a plan to sell"
        or (tree.tags[first] == ud.PROPN and not clause.cues[first] & cues.TIME)  # "the poet Ada Brill"
        or (tree.relations[head] == ud.APPOS and relation != ud.AMOD)  # "Ada Brill, the keeper of the light"
    )


@kernel_helper
def leaves_bare(opening: Opening, tree: Tree, clause: Clause, word: int) -> bool:
    """Whether the cut leaves a head that says little alone: "watch the release", "the firm has entered"."""
    head, first = tree.heads[word, 0], clause.firsts[word]
    if tree.relations[word] == ud.COMPOUND and opening.flags[word] & UNSPACED_WORD:
        return True  # Japanese and Chinese write a long name as a compound.
    if first != head + 1 or opening.pauses[first] or (clause.cues[word] | clause.cues[first]) & cues.TIME:
        return False
    if tree.tags[head] == ud.VERB:
        return bool(tree.relations[word] == ud.OBL and child_with(tree, head, _OBJECTS) < 0)
    is_restriction = clause.cues[first] & cues.GENITIVE or _SUBORDINATE >> tree.relations[word] & 1
    return bool(tree.tags[head] == ud.NOUN and is_restriction)


@kernel_helper
def holds_first_place(tree: Tree, clause: Clause, word: int) -> bool:
    """Whether it stands before a verb whose subject follows. Without it, German reads as a question."""
    head, after = tree.heads[word, 0], clause.lasts[word] + 1
    if word >= head or not (after == head or (tree.tags[after] == ud.AUX and tree.heads[after, 0] == head)):
        return False
    first = child_with(tree, head, 1 << ud.NSUBJ | 1 << ud.EXPL)
    return bool(first > after)


@kernel_helper
def jars_with_article(codes: Ints, opening: Opening, tree: Tree, clause: Clause, word: int) -> bool:
    """Whether the cut would leave "an ferry", "le avion", or the "de" of "de grandes villes" on its noun."""
    first, after = clause.firsts[word], clause.lasts[word] + 1
    if not first or word > tree.heads[word, 0] or not clause.cues[first - 1] & cues.ELISION:
        return False
    if clause.cues[first - 1] & cues.GENITIVE and tree.relations[word] == ud.AMOD:
        return True
    return is_among(codes[opening.starts[first]], _VOWELS) != is_among(codes[opening.starts[after]], _VOWELS)


@kernel_helper
def is_tied(opening: Opening, clause: Clause, word: int) -> bool:
    """Whether no cut may fall before the word, whatever the tree says: "well-known", "nearly 20", "9 May"."""
    if not word or opening.pauses[word]:
        return False
    # A number goes with an estimate or a date on either side of it.
    before = clause.cues[word - 1] | cues.TIME * (opening.flags[word - 1] & HAS_DIGIT > 0)
    after = clause.cues[word] | (cues.TIME | cues.ESTIMATE) * (opening.flags[word] & HAS_DIGIT > 0)
    return bool(opening.bound[word] or before & after & (cues.TIME | cues.ESTIMATE))


@kernel_helper
def splits_name(opening: Opening, tree: Tree, clause: Clause, word: int) -> bool:
    """Whether the cut leaves "Yard" of "Scotland Yard". A title may go from before a name of two words."""
    head = tree.heads[word, 0]
    edge = clause.firsts[word] if word > head else (clause.lasts[word] + 1) % len(opening.flags)
    if opening.pauses[edge] or not opening.flags[edge] & opening.flags[edge - 1] & CAPITALIZED:
        return False
    if (clause.cues[edge - 1] | clause.cues[edge]) & cues.TIME or tree.tags[edge] != ud.PROPN != tree.tags[
        edge - 1
    ]:
        return False
    return not (
        edge == head and tree.relations[word] == ud.NMOD and child_with(tree, head, 1 << ud.FLAT) >= 0
    )
