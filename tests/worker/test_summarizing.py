import json
import logging
from dataclasses import replace

import pytest
from aiokafka import ConsumerRecord

from stream_app import pipeline
from stream_app.control.routing import Routing
from stream_app.focus.watchlist import Watchlist
from stream_app.models.model_file import load_model, parse_model_file
from stream_app.worker import summarizing
from stream_app.worker.settings import WorkerSettings
from stream_app.worker.telemetry.logs import JsonFormatter
from stream_app.worker.telemetry.metrics import Metrics
from tests.fixtures.backlog import numbered

ONE_SENTENCE = {"max_sentences": 1}


def results(routing, *values):
    records = (
        ConsumerRecord("in", 0, offset, 0, 0, None, value, None, 0, len(value), ())
        for offset, value in enumerate(values)
    )
    return summarizing.SummarizingStage(WorkerSettings(), Metrics(), lambda: routing).process(records)


@pytest.fixture(scope="module")
def lead():
    return load_model("lead")


@pytest.fixture(scope="module")
def last():
    return parse_model_file({"format": 1, "name": "last", "weights": {"POS_L": 1}}).build()


def test_a_failure_of_the_summarizer_is_a_dead_letter_and_logs_no_text(lead, monkeypatch, caplog):
    def analyze_document(document, real=pipeline.analyze_document):
        if document.id == 1:
            raise RuntimeError(document.text)
        return real(document)

    monkeypatch.setattr(pipeline, "analyze_document", analyze_document)
    with caplog.at_level(logging.ERROR):
        failed, fine = results(Routing(lead), numbered(1), numbered(2))
    assert (failed.error_code, failed.value, fine.error_code) == ("internal_error", numbered(1), None)
    line = JsonFormatter().format(caplog.records[0])
    assert json.loads(line)["error"] == "RuntimeError" and "Ferry" not in line


def test_watchlist_hits_are_a_header(lead):
    routing = Routing(lead, watchlist=Watchlist(["strait", "מעבורת"]))
    hit, missed = results(routing, numbered(1), b'{"text": "Nothing happened."}')
    assert json.loads(dict(hit.headers)["watchlist"]) == ["strait"]
    assert "watchlist" not in dict(missed.headers)


def test_a_shadow_is_compared_and_changes_nothing(lead, last):
    routing, values = Routing(lead, shadow=last), [numbered(1, options=ONE_SENTENCE), numbered(2)]
    assert results(routing, *values) == results(Routing(lead), *values)
    assert routing.usage.agreement() == (2, 0.5)
    assert [place.offset for place in routing.usage.examples("shadow")] == [0]


def test_a_shadow_that_is_also_the_canary_or_routed_is_compared_with_the_default(lead, last):
    routing = Routing(lead, {("source", "wire"): last}, canary=last, canary_share=0.5, shadow=last)
    values = [numbered(n, options=ONE_SENTENCE, source="wire" if n < 2 else "post") for n in range(12)]
    assert {each.model for each in results(routing, *values)} == {lead.id, last.id}
    assert routing.usage.agreement() == (12, 0)


def test_each_role_counts_its_own_documents_and_failures(lead, last):
    wire, broken = ("source", "wire"), replace(last, id="broken@1", selector=None)
    routing = Routing(lead, {wire: broken}, canary=last, canary_share=1, shadow=broken)
    results(routing, numbered(1, source="wire"), b"no JSON", numbered(2), numbered(3))
    counts = [routing.usage.handled(role) for role in ("default", wire, "canary", "shadow")]
    assert [(each.documents, each.failures) for each in counts] == [(0, 0), (1, 1), (2, 0), (2, 2)]
    assert [place.offset for place in routing.usage.examples("canary")] == [2, 3]


def test_a_shadow_that_fails_changes_nothing(lead):
    assert results(Routing(lead, shadow=object()), numbered(1)) == results(Routing(lead), numbered(1))


def test_each_document_takes_its_route(lead, last):
    routing = Routing(lead, routes={("source", "wire"): last})
    assert [r.model for r in results(routing, numbered(1, source="wire"), numbered(2))] == [last.id, lead.id]
