import json
import logging
from types import SimpleNamespace

import pytest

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
        SimpleNamespace(topic="in", partition=0, offset=offset, key=None, value=value, headers=())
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
    assert routing.agreement.read() == (2, 0.5)


def test_a_shadow_that_fails_changes_nothing(lead):
    assert results(Routing(lead, shadow=object()), numbered(1)) == results(Routing(lead), numbered(1))


def test_each_document_takes_its_route(lead, last):
    routing = Routing(lead, routes={("source", "wire"): last})
    assert [r.model for r in results(routing, numbered(1, source="wire"), numbered(2))] == [last.id, lead.id]
