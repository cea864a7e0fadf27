"""How likely a pruned sentence is to be well-formed, over the heads and relations that the parser weighed."""

from stream_app.headlines.clauses.table import Arcs, Words
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.jit.products import Singles
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits
from stream_app.text.syntax.parser import OPTIONS

SUBJECTS = bits(ud.NSUBJ, ud.CSUBJ)
# The dependents that a head cannot do without.
OBLIGATORY_RELATIONS = SUBJECTS | bits(
    ud.OBJ, ud.IOBJ, ud.CCOMP, ud.XCOMP, ud.AUXILIARY, ud.COP, ud.MARK, ud.CASE, ud.CC, ud.DETERMINER, ud.CLF,
    ud.EXPL, ud.FIXED, ud.FLAT, ud.GOESWITH, ud.PARTICLE, ud.NUMMOD,
)  # fmt: skip
MAIN_CLAUSES = bits(ud.ROOT, ud.CCOMP, ud.CONJ, ud.PARATAXIS)
_PREDICATES = bits(ud.VERB, ud.AUX)
# How often a clause with no subject in its tree really has none. Other languages are in between.
_SUBJECTLESS = dict.fromkeys(("de", "en", "fr", "nl", "no", "sv"), 0.0)
_SUBJECTLESS |= dict.fromkeys(("fa", "ja", "ko", "tr", "zh"), 1.0)


def subjectless_chance(language: str) -> float:
    return _SUBJECTLESS.get(language, 0.7)


@kernel_helper
def weigh_arcs(heads: Ints, chances: Singles, words: Words, arcs: Arcs) -> None:
    """Sums the parser's chances over the relations."""
    for word in range(len(words)):
        for option in range(OPTIONS):
            arc, head = arcs[word, option], heads[word, option]
            is_tight = words[head].tag == ud.VERB or words[head].tag == ud.NUM
            needed = OBLIGATORY_RELATIONS | int(is_tight) << ud.COMPOUND
            total = obligatory = main = 0.0
            # An option that the parser left out has only zeros.
            for relation in range(chances.shape[2] if chances[word, option, 0] else 0):
                chance = float(chances[word, option, relation])
                total += chance
                obligatory += chance * (needed >> relation & 1)
                main += chance * (MAIN_CLAUSES >> relation & 1)
            arc.head, arc.chance, arc.obligatory = head, total, obligatory
            words[word].main += total if head == word else main


@kernel_helper
def chance_of_clause(words: Words, top: int, subjectless: float) -> float:
    """That the word heads a main clause. `subjectless` is the factor for one that has no subject."""
    if words[top].dependents & (SUBJECTS | 1 << ud.EXPL):
        return float(words[top].main)
    is_predicate = _PREDICATES >> words[top].tag & 1 or words[top].dependents & 1 << ud.COP
    return float(words[top].main * subjectless if is_predicate else 0.0)


@kernel_helper
def chance_of_pruning(words: Words, arcs: Arcs, top: int) -> float:
    """That each kept word but the top has its head, and that no kept word has lost what it needs."""
    chance = 1.0
    for word in range(len(words)):
        fault, kept = 0.0, words[word].kept
        for option in range(OPTIONS):
            arc = arcs[word, option]
            fault += (words[arc.head].kept ^ kept) * (arc.chance if kept else arc.obligatory)
        chance *= 1.0 if word == top else 1.0 - fault
    return chance
