"""What a headline must keep to stay true: negations, hedges, conditions, and who makes a claim."""

from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.clause import child_with, is_under
from stream_app.headlines.clauses.grammar import SUBJECTS
from stream_app.headlines.clauses.table import Words
from stream_app.jit.compiler import kernel_helper
from stream_app.text.analysis import IN_QUOTES
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import bits

_COMPLEMENTS = bits(ud.OBJ, ud.CCOMP, ud.XCOMP)
_CLAUSES = bits(ud.ADVCL, ud.ACL, ud.RELATIVE, ud.CONJ, ud.PARATAXIS)
_CONJUNCTIONS = bits(ud.CC, ud.MARK)
_LINKS = bits(ud.CASE, ud.MARK, ud.FIXED, ud.GOESWITH)
_HELPERS = _LINKS | bits(ud.AUXILIARY, ud.COP, ud.DETERMINER, ud.ADVMOD, ud.COMPOUND)
_NOUN_PARTS = bits(ud.APPOS, ud.FLAT, ud.COMPOUND, ud.NMOD)
_RESTRICTIONS = bits(ud.NMOD, ud.ACL, ud.RELATIVE, ud.OBL, ud.ADVCL)


@kernel_helper
def _phrase_of(words: Words, word: int, relations: int) -> int:
    """The nearest of the word and its ancestors that has none of the relations."""
    while relations >> words[word].relation & 1 and words[word].head != word:
        word = words[word].head
    return word


@kernel_helper
def _has_cue(words: Words, top: int, cue: int) -> bool:
    found = False
    for place in range(words[top].place, words[top].place + words[top].extent):
        found |= words[words[place].order].cues & cue > 0
    return found


@kernel_helper
def _is_routine(words: Words, report: int, claim: int) -> bool:
    """Whether a report names a neutral source, as "officials said" does. What police say of a name is not."""
    source, subject = child_with(words, report, SUBJECTS), child_with(words, claim, SUBJECTS)
    if source >= 0 and not words[source].cues & cues.SOURCE:
        return False
    source = report if source < 0 else source
    if is_under(words, claim, source) or not _has_cue(words, source, cues.SOURCE):
        return False
    return not (subject >= 0 and words[subject].tag == ud.PROPN and _has_cue(words, source, cues.ACCUSER))


@kernel_helper
def can_stand_alone(words: Words, word: int) -> bool:
    """Whether a clause is the news, and the main clause only says that it was made known."""
    head, subject = words[word].head, child_with(words, word, SUBJECTS)
    if subject < 0 or words[words[subject].first].tag == ud.PRON or words[word].word_flags & IN_QUOTES:
        return False
    if words[head].cues & ~words[word].cues & cues.DISCLOSURE:
        return bool(words[words[word].last + 1 - len(words)].cues & cues.DISCLOSURE)
    if words[word].depth != 1 or words[word].relation != ud.CCOMP or not words[head].cues & cues.REPORT:
        return False
    for other in range(len(words)):
        if words[other].head == word and words[other].relation == ud.MARK:
            if not words[other].cues & cues.COMPLEMENTIZER:
                return False
        elif words[other].cues & (cues.NEGATES | cues.HEDGE | cues.FRAME) and not is_under(
            words, other, word
        ):
            return False
    return _is_routine(words, head, word)


@kernel_helper
def mark_needed(words: Words) -> None:
    """Marks each word that must stay if its head does."""
    for word in range(len(words)):
        cue, head, relation = words[word].cues, words[word].head, words[word].relation
        if cue & (cues.NEGATES | cues.HEDGE) or words[word].tag == ud.NEG:
            _need_up_to(
                words, word, _phrase_of(words, word, _HELPERS if _HELPERS >> relation & 1 else 0), False
            )
            words[word].needed |= words[word].relation == ud.AMOD or cue & cues.HEDGE > 0
            words[head].needed |= _LINKS >> relation & 1 and not _CLAUSES >> words[head].relation & 1
        words[word].needed |= cue & cues.MANNER > 0
        if cue & (cues.FRAME | cues.REPORT):
            _need_frame(words, word)
        if cue & cues.SUPERLATIVE:
            _need_limits(words, word)
        if relation == ud.CONJ and _is_pair(words, head, word):
            words[word].needed = 1
        # "More than 20" is not "20".
        words[word].needed |= words[head].tag == ud.NUM and (word < head or relation == ud.COMPOUND)


@kernel_helper
def qualifies_main_clause(words: Words, word: int) -> bool:
    """Whether a cue that `mark_needed` has marked bears on the main verb, and not on some other clause."""
    while words[word].depth > 1 and words[word].needed and not words[word].cues & cues.NEGATES:
        word = words[word].parent
    return bool(words[word].needed and words[word].head == words[0].order)


@kernel_helper
def _need_up_to(words: Words, word: int, top: int, with_top: bool) -> None:
    while word != top:
        words[word].needed, word = 1, words[word].head
    words[top].needed |= with_top


@kernel_helper
def _is_pair(words: Words, head: int, conjunct: int) -> bool:
    """As in "between A and B", "A or B" and "A and B have agreed"."""
    if SUBJECTS >> words[_phrase_of(words, head, _NOUN_PARTS)].relation & 1:
        return True
    for word in range(len(words)):
        if words[word].cues & cues.PAIR and (words[word].head == head) | (words[word].head == conjunct):
            return True
    return False


@kernel_helper
def _need_frame(words: Words, word: int) -> None:
    """Keeps "if it rains", "according to a rival" or ", a rival claimed" with the verb that it qualifies."""
    phrase = _phrase_of(words, word, _LINKS)
    if phrase == word:
        # A verb with a complement of its own qualifies only that. After a comma, its "object" is its subject.
        is_added = words[words[word].first].pause > 0 and child_with(words, word, _CONJUNCTIONS) < 0
        if words[word].tag == ud.NOUN or child_with(words, word, _COMPLEMENTS & ~(is_added << ud.OBJ)) >= 0:
            return
    if not words[word].cues & cues.FRAME and _is_routine(words, phrase, words[phrase].head):
        return
    # The parser often hangs such a phrase on the nearest noun. One inside a phrase does belong there.
    is_loose = phrase != word or word + 1 == len(words) or words[word + 1].pause | words[word].pause > 0
    while is_loose and words[phrase].depth and words[words[phrase].head].tag != ud.VERB:
        phrase = words[phrase].head
    _need_up_to(words, word, phrase, True)


@kernel_helper
def _need_limits(words: Words, superlative: int) -> None:
    """Keeps "in the north" with "the largest port", whatever the tree hangs it on."""
    noun = _phrase_of(words, superlative, 1 << ud.ADVMOD | 1 << ud.AMOD | 1 << ud.DETERMINER)
    is_date = words[noun].cues & cues.TIME and not words[noun].dependents & 1 << ud.DETERMINER  # "last night"
    if words[noun].tag != ud.VERB and not words[superlative].cues & cues.ESTIMATE and not is_date:
        _need_up_to(words, superlative, noun, False)
        for word in range(noun):  # "the island's largest port"
            words[word].needed |= words[word].head == noun and words[word].relation == ud.POSSESSOR
        after = max(noun, superlative) + 1
        for word in range(after, len(words)):
            is_limit = words[word].head == noun or words[word].first == after
            if is_limit and _RESTRICTIONS >> words[word].relation & 1 and not words[words[word].first].pause:
                words[noun].sequel = max(word, words[noun].sequel)
                # An aside such as ", the first in ten years" can go, and its limit with it.
                words[word].needed |= words[word].head == noun or not words[words[noun].first].pause
