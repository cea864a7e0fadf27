import json
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.control import state as state_module
from stream_app.control.state import KEPT_REFUSALS, REASON_LENGTH, ControlState, fold
from stream_app.messages.control import encode_control, parse_control
from stream_app.messages.status import WorkerStatus
from stream_app.models.model_file import BUILT_IN, read_model_file
from tests.fixtures.control import as_value, id_of, model, publication
from tests.fixtures.requirements import ROOT

A, B, C = (id_of(name) for name in "abc")
PUBLISHED = [publication(name, activate=False) for name in "abc"]


def records(messages):
    return [
        SimpleNamespace(offset=offset, value=as_value(message)) for offset, message in enumerate(messages)
    ]


def state_after(*messages):
    return fold(ControlState(), records(messages))


def activate(model_id):
    return {"type": "activate", "model": model_id}


def rollback(model_id):
    return {"type": "rollback", "to": model_id}


def route(by, value, model_id):
    return {"type": "route", "by": by, "value": value, "model": model_id}


def test_publishing_activates_only_when_asked():
    assert state_after(publication("a"), {"type": "model", "model": model("b")}).default == A


def test_rollbacks_walk_back_through_the_activations():
    log = [*PUBLISHED, activate(A), activate(B), activate(A), activate(C)]
    for target, left in ((A, (A, B, A)), (B, (A, B)), (A, (A,)), (None, ())):
        log.append(rollback(target))
        assert state_after(*log).defaults == left


def test_a_worker_that_refused_an_activation_meets_the_others_at_the_rollback():
    from_a_later_release = publication("b", FUTURE=1)
    older = state_after(publication("a"), from_a_later_release, rollback(A))
    newer = state_after(publication("a"), publication("b"), rollback(A))
    assert older.defaults == newer.defaults == (A,)


def test_promotion_ends_the_canary_and_shadow_of_that_model_only():
    trials = [{"type": "canary", "model": B, "share": 0.2}, {"type": "shadow", "model": C}]
    state = state_after(*PUBLISHED, activate(A), *trials, activate(B), rollback(A))
    assert list(state.roles()) == [(A, "default"), (C, "shadow")]
    assert state_after(*PUBLISHED, *trials, activate(C)).shadow is None


def test_routes_ignore_the_case_of_codes_but_not_of_sources():
    routes = [route("script", "hebr", A), route("lang", "pt_BR", A), route("source", "Wire", A)]
    changes = [route("script", "HEBR", B), route("lang", "PT-br", None), route("source", "wire", None)]
    state = state_after(*PUBLISHED, *routes, *changes)
    assert state.routes == {("script", "Hebr"): (A, B), ("source", "Wire"): (A,)}


JUNK = {
    "empty": [None, b""],
    "not JSON": [b"\xff\xfe\x00", b"\x80binary", b"{", b"1" * 5000],
    "nested too deeply": [b"[" * 100_000],
    "over the limit": [b" " * 1_000_001],
    "JSON object": [b"[]", b"null", b'"model"', {}, {"type": ["model"]}],
    "does not match": [{"type": "reboot"}],
    "activte: unknown key": [{"type": "model", "model": model("d"), "activte": True}],
    "valid boolean": [{"type": "model", "model": model("d"), "activate": "no"}],
    "unknown feature": [publication("d", NOPE=1)],
    "all weights are zero": [publication("d", POS_L=0)],
    "finite": [publication("d", POS_L=float("nan")), publication("d", POS_L=float("inf"))],
    "invalid model": [{"type": "model", "model": value} for value in (None, "lead", [], {"format": 2})],
    "was published": [
        activate("d@00000000"),
        activate("lead"),
        route("lang", "he", "d"),
        activate("\x1b[2J"),
    ],
    "to: Field required": [{"type": "rollback"}],
    "not an earlier default": [rollback(C)],
    "ISO 15924": [route("script", "Hebrew", A)],
    "language tag": [route("lang", "he IL", A)],
    "share": [{"type": "canary", "model": A, "share": share} for share in (0, 1.5, "0.1", float("nan"))],
    "terms": [{"type": "watchlist", "terms": terms} for terms in ("Ada", [1], None)],
}


@pytest.mark.parametrize("cause", JUNK)
def test_junk_changes_nothing_and_its_cause_is_named(cause):
    log = [*PUBLISHED, activate(A)]
    for junk in JUNK[cause]:
        state = state_after(*log, junk)
        (refusal,) = state.refusals
        assert refusal.offset == len(log) and cause in refusal.reason and refusal.reason.isprintable()
        assert replace(state, refusals=(), refused=0) == state_after(*log)


def test_a_bug_in_validation_is_a_refusal_too(monkeypatch):
    monkeypatch.setattr(state_module, "parse_control", lambda value: 1 / 0)
    assert "ZeroDivisionError" in state_after(publication("a")).refusals[0].reason


def test_a_byte_order_mark_changes_nothing():
    assert state_after(b"\xef\xbb\xbf" + as_value(publication("a")) + b"\r\n").default == A


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_model_keeps_its_id_through_the_log(name):
    file = read_model_file(name)
    message = parse_control(
        as_value({"type": "model", "activate": True, "model": json.loads(file.canonical)})
    )
    assert state_after(encode_control(message)).default == file.id


def test_the_examples_in_the_docs_are_valid():
    page = (ROOT / "docs/rollouts.md").read_text(encoding="utf-8")
    messages, status = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    assert len({parse_control(line.encode()).type for line in messages.splitlines()}) == 8
    assert WorkerStatus.model_validate_json(status).model_fields_set == WorkerStatus.model_fields.keys()


ids = st.sampled_from([A, B, C])
optional_ids = st.none() | ids
valid = st.one_of(
    st.builds(publication, st.sampled_from("abc"), st.booleans()),
    st.builds(activate, ids),
    st.builds(rollback, optional_ids),
    st.builds(route, st.sampled_from(["source", "lang", "script"]), st.just("abcd"), optional_ids),
    st.fixed_dictionaries({"type": st.just("canary"), "model": optional_ids, "share": st.floats(0.01, 1)}),
    st.fixed_dictionaries({"type": st.just("shadow"), "model": optional_ids}),
    st.fixed_dictionaries({"type": st.just("watchlist"), "terms": st.lists(st.just("Ada"), max_size=1)}),
)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
keys = st.sampled_from(["type", "model", "to", "by", "value", "share", "terms", "note", "other"])
damaged = st.builds(lambda message, key, value: {**message, key: value}, valid, keys, any_json)
deep = st.integers(1, 3000).map(
    lambda depth: (
        as_value(publication("d"))[:-2] + b',"training":{"x":' + b"[" * depth + b"]" * depth + b"}}}"
    )
)
junk = st.none() | st.binary() | damaged | deep | st.just({"type": "x" * 50_000})
logs = st.lists(valid | junk, max_size=25).map(lambda messages: records([*PUBLISHED[:2], *messages]))


@given(logs, st.data())
def test_the_state_does_not_depend_on_how_the_log_was_batched(log, data):
    cut = data.draw(st.integers(0, len(log)))
    assert fold(fold(ControlState(), log[:cut]), log[cut:]) == fold(ControlState(), log)


@given(logs)
def test_each_message_is_refused_cleanly_or_leaves_only_published_models_in_use(log):
    state = ControlState()
    for record in log:
        before, state = state, fold(state, [record])
        assert {model for model, _ in state.roles()} <= state.published.keys()
        if state.refused > before.refused:
            assert replace(state, refusals=before.refusals, refused=before.refused) == before
            reason = state.refusals[-1].reason
            assert reason.isprintable() and len(reason) <= REASON_LENGTH
            assert not reason.split(":")[0].endswith("Error"), "a bug, not a refusal"


@given(logs)
def test_a_message_that_is_delivered_twice_counts_once(log):
    once = fold(ControlState(), log)
    twice = fold(ControlState(), [copy for record in log for copy in (record, record)])
    assert (list(twice.roles()), twice.defaults) == (list(once.roles()), once.defaults)
    assert twice.lists.get("default", ())[-1:] == once.lists.get("default", ())[-1:]


def test_only_the_latest_refusals_are_kept():
    state = state_after(*[b"junk"] * 100)
    assert state.refused == 100
    assert [refusal.offset for refusal in state.refusals] == list(range(100 - KEPT_REFUSALS, 100))
