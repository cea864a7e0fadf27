"""Recognizes a reprint: a text that is mostly another's, and adds no news to it."""

from collections.abc import Iterator

from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.stories import novelty
from stream_app.stories.arrays import Keys, as_keys, as_table, contains, first_at_least
from stream_app.stories.signatures.features import SKETCH_SIZE
from stream_app.stories.signatures.signature import (
    COLUMNS,
    FEATURE,
    FLAGS,
    KIND,
    NUMBER,
    PAIR,
    PROSE,
    STEM,
    TITLE,
    TOKENS_END,
    Signature,
)
from stream_app.stories.state.records import StoredDocument
from stream_app.stories.state.store import Story, StoryStore

# The share of the shorter text that the two must have in common.
_OVERLAP = 0.4
# Two reports in one outlet's long boilerplate overlap too. So a copy must have this share of the words of
# the original's headline, or else be this much the original's text: with a title to check, and without.
_SUBJECT_SHARE, _MOSTLY, _WHOLLY = 0.5, 0.55, 0.8
# A sentence before or after the shared text is news if so many of its words are about the story.
_TOPIC_WORDS, _TOPIC_SHARE = 2, 0.35
_TITLE_WORDS = 3  # It is news too if it has this many words of its own title, and half of them.
# A few hashes in common prove little, unless they are all that a short text has.
_FEWEST_HASHES = 6


def near_copies(store: StoryStore, signature: Signature) -> Iterator[StoredDocument]:
    """The documents that share most of their text with this one, the likeliest original first."""
    sketch, tokens = as_keys(signature.sketch), as_keys(signature.tokens)
    found = []
    for document in store.overlapping_documents(signature.scope, sketch):
        own_share, other_share = _containments(sketch, as_keys(document.sketch))
        if document.id == signature.id or max(own_share, other_share) < _OVERLAP:
            continue
        has_title = as_table(signature.sentences, COLUMNS).item(0, FLAGS) & TITLE
        is_mostly = own_share >= (_MOSTLY if has_title else _WHOLLY)
        if is_mostly or _share_in(as_keys(document.subject), tokens) >= _SUBJECT_SHARE:
            # Of two versions that the sketches cannot tell apart, the later is meant if its changes are here.
            has_changes = _tells_any(tokens, as_keys(document.facts))
            found.append(((-round(own_share, 1), not has_changes, -document.progress.sequence), document))
    return (document for _, document in sorted(found, key=lambda pair: pair[0]))


def is_copy(signature: Signature, original: StoredDocument, story: Story) -> bool:
    if signature.digest in original.digests:
        return True
    # Other outlets edit lightly. Only where names are marked can that be told from a change of place.
    is_same_source = signature.source is not None and signature.source == original.source
    is_lenient = novelty.usual_rule(signature) == novelty.NAMES and not is_same_source
    found = novelty.find_novelty(signature, story.facts, novelty.NAMES if is_lenient else novelty.ANY_WORD)
    # An outlet's boilerplate is the same in both, so whatever else is new there is news.
    if is_same_source:
        return not len(found.rows)
    content = original.content or story.representatives[-1].content
    table, topic = as_table(signature.sentences, COLUMNS), as_keys(content.vector if content else b"")
    return not _adds_news(table, as_keys(signature.tokens), found.verdicts, topic, as_keys(original.subject))


@kernel_helper
def _has(tokens: Keys, wanted: int) -> bool:
    found = False
    for token in tokens:
        found |= token & STEM == wanted & STEM
    return found


@kernel
def _adds_news(table: Ints, tokens: Keys, verdicts: Ints, topic: Keys, subject: Keys) -> bool:
    """Whether a new sentence is more than an outlet's own header or footer."""
    first, last = len(table), 0
    for row in range(1, len(table)):
        if verdicts[row] == novelty.REPEATED and table[row, FLAGS] & PROSE:
            first, last = min(first, row), row
    title = tokens[: table[0, TOKENS_END] if table[0, FLAGS] & TITLE else 0]
    for row in range(1, len(table)):
        if verdicts[row] == novelty.NEW:
            words = tokens[table[row - 1, TOKENS_END] : table[row, TOKENS_END]]
            on_topic = in_title = 0
            for token in words:
                feature = token & (FEATURE ^ PAIR)
                place = first_at_least(topic, feature)
                if token & KIND < NUMBER:
                    on_topic += int(place < len(topic) and topic[place] & FEATURE == feature)
                    on_topic += _has(subject, token)
            for token in title:
                in_title += _has(words, token)
            if first < row < last or on_topic >= max(_TOPIC_WORDS, _TOPIC_SHARE * len(words)):
                return True
            if in_title >= max(_TITLE_WORDS, _SUBJECT_SHARE * len(title)):
                return True
    return False


@kernel
def _containments(first: Keys, second: Keys) -> tuple[float, float]:
    """The share of each text that is in the other, over the range of hashes that both sketches cover."""
    limit = 1 << 32
    for sketch in (first, second):
        if len(sketch) == SKETCH_SIZE:
            limit = min(limit, sketch[-1])
    shared = first_size = second_size = 0
    for key in first:
        first_size += key <= limit
        shared += contains(second, key)
    for key in second:
        second_size += key <= limit
    first_size = max(first_size, min(len(first), _FEWEST_HASHES), 1)
    return shared / first_size, shared / max(second_size, min(len(second), _FEWEST_HASHES), 1)


@kernel
def _share_in(wanted: Keys, tokens: Keys) -> float:
    found = 0
    for key in wanted:
        found += _has(tokens, key)
    return found / max(len(wanted), 1)


@kernel
def _tells_any(tokens: Keys, facts: Keys) -> bool:
    found = False
    for token in tokens:
        found |= contains(facts, token & STEM)
    return found
