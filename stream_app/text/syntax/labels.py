"""The parts of speech and relations of Universal Dependencies, as the network numbers them."""

# NEG is not in Universal Dependencies. It stands for any word that negates and is not a verb.
TAGS = (
    "NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "NUM", "PRON", "DET", "ADP", "CCONJ", "SCONJ", "PART",
    "NEG", "X",
)  # fmt: skip
NOUN, PROPN, VERB, AUX, ADJ, ADV, NUM, PRON, DET, ADP, CCONJ, SCONJ, PART, NEG, OTHER = range(len(TAGS))

# `goeswith` also joins the pieces of one treebank word, and `compound:prt` includes light verbs.
RELATIONS = (
    "root", "nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp", "obl", "advcl", "advmod", "aux", "cop", "mark",
    "case", "cc", "det", "clf", "expl", "fixed", "flat", "goeswith", "compound", "compound:prt", "nummod",
    "amod", "nmod", "nmod:poss", "appos", "acl", "acl:relcl", "conj", "parataxis", "dep",
)  # fmt: skip
(
    ROOT, NSUBJ, CSUBJ, OBJ, IOBJ, CCOMP, XCOMP, OBL, ADVCL, ADVMOD, AUXILIARY, COP, MARK,
    CASE, CC, DETERMINER, CLF, EXPL, FIXED, FLAT, GOESWITH, COMPOUND, PARTICLE, NUMMOD,
    AMOD, NMOD, POSSESSOR, APPOS, ACL, RELATIVE, CONJ, PARATAXIS, DEP,
) = range(len(RELATIONS))  # fmt: skip


def bits(*labels: int) -> int:
    """A set of tags or relations, which a kernel tests with `set >> label & 1`."""
    return sum(1 << label for label in labels)
