"""The English words that the method treats specially."""

# The verbs of speech and judgement that news uses. They stand in for the paper's look-up in WordNet.
_REPORTING = """
    acknowledge add admit announce comment concede conclude confirm declare disclose emphasize explain
    indicate inform mention note remark reply report respond reveal say state stress tell write
"""
# What these introduce is not given as a fact.
_OTHERS = """
    allege answer argue ask assert believe claim complain consider contend deem deny describe insist judge
    quote reckon shout speak speculate suggest talk think whisper
"""
_IRREGULAR = {
    "admit": "admitted admitting",
    "say": "said",
    "speak": "spoke spoken",
    "tell": "told",
    "think": "thought",
    "write": "wrote written",
}


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _forms(verbs: str) -> frozenset[str]:
    """Some of these are no words, which does no harm."""
    forms: set[str] = set()
    for verb in verbs.split():
        stem, softened = verb.removesuffix("e"), f"{verb.removesuffix('y')}i"
        forms.update(
            (verb, f"{verb}s", f"{stem}es", f"{stem}ed", f"{stem}ing", f"{softened}es", f"{softened}ed")
        )
        forms.update(_IRREGULAR.get(verb, "").split())
    return frozenset(forms)


REPORTING_VERBS = _forms(_REPORTING)
SPEECH_VERBS = REPORTING_VERBS | _forms(_OTHERS)
NEGATIONS = _words(
    "no not n't n’t never neither nor none nobody nothing nowhere without hardly scarcely barely few"
)
# "Half of the crew" says nothing without its complement.
QUANTITIES = _words(
    "% couple dozens group half hundreds lot majority millions number part percent series thousands"
)
# An alleged thief is not a thief.
QUALIFIERS = _words("""
    accused alleged apparent attempted deputy ex failed fake false former future likely little planned
    possible potential proposed purported reported supposed suspected vice would
""")
SPEAKERS = _words("i we you me us")
CONDITIONS = _words("assuming before if lest once provided unless until whether")
HEDGES = _words("allegedly almost apparently likely nearly perhaps possibly probably reportedly")
COPULAS = _words("am are be been being is was were")
