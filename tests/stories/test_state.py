import random

import pytest
from msgspec.structs import replace

from stream_app.errors import UserError
from stream_app.stories import clustering
from stream_app.stories import engine as engine_module
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.signature import Signature
from stream_app.stories.state import frequencies
from stream_app.stories.state.records import SavedState
from stream_app.stories.state.store import MAX_REPRESENTATIVES
from tests.fixtures.stories import BANK, LATER_TOLL, TOLL, sign

DAY = 86_400
START = 1_772_000_000


@pytest.fixture(scope="module")
def stream():
    """Made-up words on drifting topics, with copies, updates, merges and one large story."""
    chance = random.Random(7)
    words = ["".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(3000)]
    documents = []
    for number in range(260):
        topics = [0 if number % 7 == 0 else 1 + number // 12 + chance.randrange(3) for _ in range(2)]
        pool = [word for topic in topics[: 1 + (number % 5 == 4)] for word in words[14 * topic :][:14]]
        sentences = [" ".join(chance.choices(pool, k=5) + chance.choices(words, k=4)) for _ in range(5)]
        document = {"id": number, "text": " ".join(f"{each.capitalize()} {number}." for each in sentences)}
        if number % 11 == 10:
            document["text"] = documents[-3]["text"]
        if number % 13 == 12:
            document["id"] = documents[-2]["id"]
        documents.append(document)
    return [sign(each, received=START + number * DAY / 10) for number, each in enumerate(documents)]


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    for module in (frequencies, engine_module):
        monkeypatch.setattr(module, "SAMPLES", 15)


def restored(settings, changes, seed=None):
    """With a seed, the records are compacted and shuffled first."""
    if seed is not None:
        changes = list(dict(changes).items())
        random.Random(seed).shuffle(changes)
    saved = SavedState()
    for key, value in changes:
        saved.apply(key, value)
    return StoryEngine(settings, saved)


def changes_of(outcomes):
    return [change for outcome in outcomes for change in outcome.changes]


@pytest.mark.parametrize("settings", [StorySettings(window=3 * DAY), StorySettings(max_bytes=250_000)])
def test_a_restored_engine_goes_on_as_the_original_did(stream, settings):
    engine = StoryEngine(settings)
    outcomes = [engine.add(Signature.decode(signature.encode())) for signature in stream]
    events = [outcome.event for outcome in outcomes]
    assert engine.expired + engine.evicted > 5
    assert any(event["merged"] for event in events)
    assert any(event["copy_of"] is not None for event in events)
    assert max(event["size"] for event in events) > MAX_REPRESENTATIVES
    for stop in range(20, len(stream), 40):
        again = restored(settings, changes_of(outcomes[:stop]), seed=stop)
        assert [again.add(signature) for signature in stream[stop:]] == outcomes[stop:]
        assert again.store.memory == engine.store.memory


def test_a_changelog_that_stops_anywhere_and_a_replay_change_no_story_id(stream):
    settings = StorySettings(window=3 * DAY)
    engine = StoryEngine(settings)
    outcomes = [engine.add(signature) for signature in stream]
    for number in range(100, 160):
        for written in range(1, len(outcomes[number].changes)):
            again = restored(settings, changes_of(outcomes[:number]) + outcomes[number].changes[:written])
            for signature, outcome in zip(stream[number:][:8], outcomes[number:], strict=False):
                assert again.add(signature).event["story"] == outcome.event["story"]


def test_a_replay_gives_the_event_again_and_changes_nothing(stream):
    engine = StoryEngine(StorySettings())
    for signature in stream[:60]:
        assert (engine.add(signature).event, []) == engine.add(signature)
    assert [engine.add(signature).changes for signature in stream[:60]] == [[]] * 60


def test_a_document_can_go_back_to_an_earlier_version():
    engine = StoryEngine(StorySettings())
    versions = [TOLL, {**LATER_TOLL, "id": TOLL["id"]}, TOLL]
    events = [engine.add(sign(each, received=2e9 + second)).event for second, each in enumerate(versions)]
    assert events[2]["summary"] == events[0]["summary"] != events[1]["summary"]


def test_memory_stays_within_its_bound_and_the_changelog_shrinks_with_it(stream):
    engine, log = StoryEngine(StorySettings(max_bytes=200_000)), {}
    for signature in stream:
        log |= dict(engine.add(signature).changes)
        assert engine.store.memory < 210_000
    assert len(restored(engine.settings, log.items()).store.documents) == len(engine.store.documents) < 80


def test_a_wrong_date_expires_nothing_and_does_not_stop_expiry(stream):
    settings = StorySettings(window=3 * DAY)
    right, wrong = StoryEngine(settings), StoryEngine(settings)
    for number, signature in enumerate(stream):
        right.add(signature)
        wrong.add(signature)
        if number == 20:
            wrong.add(sign({**BANK, "published": "2099-01-01"}))
        assert wrong.expired <= right.expired + 2
    assert wrong.expired >= right.expired > 0


def test_a_full_story_takes_no_more_documents(monkeypatch):
    monkeypatch.setattr(clustering, "MAX_STORY_SIZE", 2)
    engine = StoryEngine(StorySettings())
    assert [engine.add(sign({**TOLL, "id": number})).event["size"] for number in range(4)] == [1, 2, 1, 2]


def test_scopes_share_no_story_and_no_id():
    engine = StoryEngine(StorySettings())
    documents = [{**each, "meta": {"client": name}} for each in (TOLL, LATER_TOLL) for name in ("a", 7)]
    events = [engine.add(sign(each, scope_path="meta.client")).event for each in documents]
    assert [(event["scope"], event["size"]) for event in events] == [("a", 1), ("7", 1), ("a", 2), ("7", 2)]
    assert events[0]["story"] != events[1]["story"]


def test_another_format_is_refused():
    with pytest.raises(UserError, match="format 2"):
        SavedState().apply(b"d", b"\x02")
    with pytest.raises(UserError, match="damaged"):
        SavedState().apply(b"d", b"\x01x")
    with pytest.raises(UserError, match="format 2"):
        Signature.decode(replace(sign(BANK), format=2).encode())
    with pytest.raises(UserError, match="not a story signature"):
        Signature.decode(b"{}")
