"""What a headline must keep to stay true: negations, hedges, conditions, and who makes a claim."""

from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.clause import Clause, child_with, is_under
from stream_app.headlines.clauses.opening import Opening
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import IN_QUOTES
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits
from stream_app.text.syntax.parser import Tree

SUBJECTS = bits(ud.NSUBJ, ud.CSUBJ)
_COMPLEMENTS = bits(ud.OBJ, ud.CCOMP, ud.XCOMP)
_CLAUSES = bits(ud.ADVCL, ud.ACL, ud.RELATIVE, ud.CONJ, ud.PARATAXIS)
_CONJUNCTIONS = bits(ud.CC, ud.MARK)
_LINKS = bits(ud.CASE, ud.MARK, ud.FIXED, ud.GOESWITH)
_HELPERS = _LINKS | bits(ud.AUXILIARY, ud.COP, ud.DETERMINER, ud.ADVMOD, ud.COMPOUND)
_NOUN_PARTS = bits(ud.APPOS, ud.FLAT, ud.COMPOUND, ud.NMOD)
_RESTRICTIONS = bits(ud.NMOD, ud.ACL, ud.RELATIVE, ud.OBL, ud.ADVCL)


@kernel_helper
def _phrase_of(tree: Tree, word: int, relations: int) -> int:
    """The nearest of the word and its ancestors that has none of the relations."""
    while relations >> tree.relations[word] & 1 and tree.heads[word, 0] != word:
        word = tree.heads[word, 0]
    return word


@kernel_helper
def _has_cue(clause: Clause, top: int, cue: int) -> bool:
    found = False
    for place in range(clause.places[top], clause.places[top] + clause.sizes[top]):
        found |= clause.cues[clause.order[place]] & cue > 0
    return found


@kernel_helper
def _is_routine(tree: Tree, clause: Clause, report: int, claim: int) -> bool:
    """Whether a report names a neutral source, as "officials said" does. What police say of a name is not."""
    source, subject = child_with(tree, report, SUBJECTS), child_with(tree, claim, SUBJECTS)
    if source >= 0 and not clause.cues[source] & cues.SOURCE:
        return False
    source = report if source < 0 else source
    if is_under(clause, claim, source) or not _has_cue(clause, source, cues.SOURCE):
        return False
    return not (subject >= 0 and tree.tags[subject] == ud.PROPN and _has_cue(clause, source, cues.ACCUSER))


@kernel_helper
def can_stand_alone(opening: Opening, tree: Tree, clause: Clause, word: int) -> bool:
    """Whether a clause is the news, and the main clause only says that it was made known."""
    head, subject = tree.heads[word, 0], child_with(tree, word, SUBJECTS)
    if subject < 0 or tree.tags[clause.firsts[subject]] == ud.PRON or opening.flags[word] & IN_QUOTES:
        return False
    if clause.cues[head] & ~clause.cues[word] & cues.DISCLOSURE:
        return bool(clause.cues[clause.lasts[word] + 1 - len(clause.cues)] & cues.DISCLOSURE)
    if clause.depths[word] != 1 or tree.relations[word] != ud.CCOMP or not clause.cues[head] & cues.REPORT:
        return False
    for other in range(len(clause.heads)):
        if tree.heads[other, 0] == word and tree.relations[other] == ud.MARK:
            if not clause.cues[other] & cues.COMPLEMENTIZER:
                return False
        elif clause.cues[other] & (cues.NEGATES | cues.HEDGE | cues.FRAME) and not is_under(
            clause, other, word
        ):
            return False
    return _is_routine(tree, clause, head, word)


@kernel_helper
def mark_needed(opening: Opening, tree: Tree, clause: Clause, needed: Ints) -> None:
    """Marks each word that must stay if its head does."""
    for word in range(len(needed)):
        cue, head, relation = clause.cues[word], tree.heads[word, 0], tree.relations[word]
        if cue & (cues.NEGATES | cues.HEDGE) or tree.tags[word] == ud.NEG:
            _need_up_to(
                tree, word, _phrase_of(tree, word, _HELPERS if _HELPERS >> relation & 1 else 0), needed, False
            )
            needed[word] |= tree.relations[word] == ud.AMOD or cue & cues.HEDGE > 0
            needed[head] |= _LINKS >> relation & 1 and not _CLAUSES >> tree.relations[head] & 1
        if cue & (cues.FRAME | cues.REPORT):
            _need_frame(opening, tree, clause, word, needed)
        if cue & cues.SUPERLATIVE:
            _need_limits(opening, tree, clause, word, needed)
        if relation == ud.CONJ and _is_pair(tree, clause, head, word):
            needed[word] = 1
        # "More than 20" is not "20".
        needed[word] |= tree.tags[head] == ud.NUM and (word < head or relation == ud.COMPOUND)


@kernel_helper
def qualifies_main_clause(tree: Tree, clause: Clause, needed: Ints, word: int) -> bool:
    """Whether a cue that `mark_needed` has marked bears on the main verb, and not on some other clause."""
    while clause.depths[word] > 1 and needed[word] and not clause.cues[word] & cues.NEGATES:
        word = clause.heads[word]
    return bool(needed[word] and tree.heads[word, 0] == clause.order[0])


@kernel_helper
def _need_up_to(tree: Tree, word: int, top: int, needed: Ints, with_top: bool) -> None:
    while word != top:
        needed[word], word = 1, tree.heads[word, 0]
    needed[top] |= with_top


@kernel_helper
def _is_pair(tree: Tree, clause: Clause, head: int, conjunct: int) -> bool:
    """As in "between A and B", "A or B" and "A and B have agreed"."""
    if SUBJECTS >> tree.relations[_phrase_of(tree, head, _NOUN_PARTS)] & 1:
        return True
    for word in range(len(clause.heads)):
        if clause.cues[word] & cues.PAIR and (tree.heads[word, 0] == head) | (
            tree.heads[word, 0] == conjunct
        ):
            return True
    return False


@kernel_helper
def _need_frame(opening: Opening, tree: Tree, clause: Clause, word: int, needed: Ints) -> None:
    """Keeps "if it rains", "according to a rival" or ", a rival claimed" with the verb that it qualifies."""
    phrase = _phrase_of(tree, word, _LINKS)
    if phrase == word:
        # A verb with a complement of its own qualifies only that. After a comma, its "object" is its subject.
        is_added = opening.pauses[clause.firsts[word]] > 0 and child_with(tree, word, _CONJUNCTIONS) < 0
        if tree.tags[word] == ud.NOUN or child_with(tree, word, _COMPLEMENTS & ~(is_added << ud.OBJ)) >= 0:
            return
    if not clause.cues[word] & cues.FRAME and _is_routine(tree, clause, phrase, tree.heads[phrase, 0]):
        return
    # The parser often hangs such a phrase on the nearest noun. One inside a phrase does belong there.
    is_loose = (
        phrase != word or word + 1 == len(needed) or opening.pauses[word + 1] | opening.pauses[word] > 0
    )
    while is_loose and clause.depths[phrase] and tree.tags[tree.heads[phrase, 0]] != ud.VERB:
        phrase = tree.heads[phrase, 0]
    _need_up_to(tree, word, phrase, needed, True)


@kernel_helper
def _need_limits(opening: Opening, tree: Tree, clause: Clause, superlative: int, needed: Ints) -> None:
    """Keeps "in the north" with "the largest port", whatever the tree hangs it on."""
    noun = _phrase_of(tree, superlative, 1 << ud.ADVMOD | 1 << ud.AMOD | 1 << ud.DETERMINER)
    if tree.tags[noun] != ud.VERB and not clause.cues[superlative] & cues.ESTIMATE:
        _need_up_to(tree, superlative, noun, needed, False)
        after = max(noun, superlative) + 1
        for word in range(after, len(needed)):
            is_limit = tree.heads[word, 0] == noun or clause.firsts[word] == after
            if is_limit and _RESTRICTIONS >> tree.relations[word] & 1:
                needed[word] |= not opening.pauses[clause.firsts[word]]
