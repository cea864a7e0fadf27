"""How likely a pruned sentence is to be well-formed, over the heads and relations that the parser weighed."""

from stream_app.headlines.clauses.clause import child_with
from stream_app.headlines.clauses.truth import SUBJECTS
from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits
from stream_app.text.syntax.parser import OPTIONS, Tree

# The dependents that a head cannot do without.
OBLIGATORY_RELATIONS = SUBJECTS | bits(
    ud.OBJ, ud.IOBJ, ud.CCOMP, ud.XCOMP, ud.AUXILIARY, ud.COP, ud.MARK, ud.CASE, ud.CC, ud.DETERMINER, ud.CLF,
    ud.EXPL, ud.FIXED, ud.FLAT, ud.GOESWITH, ud.PARTICLE, ud.NUMMOD,
)  # fmt: skip
_MAIN_CLAUSES = bits(ud.ROOT, ud.CCOMP, ud.CONJ, ud.PARATAXIS)
_PREDICATES = bits(ud.VERB, ud.AUX)
# How often a clause with no subject in its tree really has none. Other languages are in between.
_SUBJECTLESS = dict.fromkeys(("de", "en", "fr", "nl", "no", "sv"), 0.0)
_SUBJECTLESS |= dict.fromkeys(("fa", "ja", "ko", "tr", "zh"), 1.0)
ANY, OBLIGATORY = range(2)


def subjectless_chance(language: str) -> float:
    return _SUBJECTLESS.get(language, 0.7)


@kernel_helper
def weigh_arcs(tree: Tree, arcs: Floats) -> None:
    """For each word and option, the chance of that head, and of the word being obligatory under it."""
    for word in range(len(arcs)):
        for option in range(OPTIONS):
            is_tight = tree.tags[tree.heads[word, option]] in (ud.VERB, ud.NUM)
            obligatory = OBLIGATORY_RELATIONS | is_tight << ud.COMPOUND
            for relation in range(tree.chances.shape[2]):
                arcs[word, option, ANY] += tree.chances[word, option, relation]
                arcs[word, option, OBLIGATORY] += tree.chances[word, option, relation] * (
                    obligatory >> relation & 1
                )


@kernel_helper
def chance_of_clause(tree: Tree, top: int, subjectless: float) -> float:
    """That the word heads a main clause. `subjectless` is the factor for one that has no subject."""
    has_subject = child_with(tree, top, SUBJECTS | 1 << ud.EXPL) >= 0
    if not (_PREDICATES >> tree.tags[top] & 1 or has_subject or child_with(tree, top, 1 << ud.COP) >= 0):
        return 0.0
    chance = 0.0
    for option in range(OPTIONS):
        for relation in range(tree.chances.shape[2]):
            is_main = tree.heads[top, option] == top or _MAIN_CLAUSES >> relation & 1
            chance += tree.chances[top, option, relation] * is_main
    return chance if has_subject else chance * subjectless


@kernel_helper
def chance_of_pruning(tree: Tree, arcs: Floats, kept: Ints, top: int) -> float:
    """That each kept word but the top has its head, and that no kept word has lost what it needs."""
    chance = 1.0
    for word in range(len(kept)):
        fault = 0.0
        for option in range(OPTIONS):
            if kept[tree.heads[word, option]] != kept[word]:
                fault += arcs[word, option, ANY if kept[word] else OBLIGATORY]
        chance *= 1.0 if word == top else 1.0 - fault
    return chance
