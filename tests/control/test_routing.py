import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from stream_app.control.routing import Routing, canary_position
from stream_app.control.usage import Usage
from stream_app.messages.document import Document
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline
from tests.fixtures.control import model_file


def built(name):
    return model_file(name).build()


@pytest.mark.parametrize(
    ("source", "lang", "script", "expected"),
    [
        ("wire", "pt-BR", "Latn", "wire"),
        ("Wire", "PT_br", "Latn", "pt-br"),
        (None, "pt-PT", "Latn", "pt"),
        (None, "ptx", "Latn", "Latn"),
        ("blog", "he", "Hebr", "canary"),
    ],
)
def test_precedence_is_source_then_language_then_script_then_canary(source, lang, script, expected):
    keys = [("script", "Latn"), ("lang", "pt"), ("lang", "pt-br"), ("source", "wire")]
    routing = Routing(built("default"), {key: built(key[1]) for key in keys}, built("canary"), 1.0)
    assert routing.choose(Document(id=1, text="-", source=source, lang=lang), script)[1].name == expected


def test_a_canary_takes_its_share_and_keeps_its_documents_as_it_grows():
    documents = [Document(id=f"story-{number}", text="-") for number in range(5000)]

    def taken(share):
        routing = Routing(built("default"), canary=built("canary"), canary_share=share)
        return {each.id for each in documents if routing.choose(each, "Latn")[0] == "canary"}

    assert len(taken(0.1)) == pytest.approx(500, rel=0.15)
    assert len(taken(0.5)) == pytest.approx(2500, rel=0.05)
    assert taken(0.1) < taken(0.5)


def test_the_canary_hash_is_the_documented_one():
    assert (
        canary_position(17) == canary_position("17") == int(hashlib.sha256(b"17").hexdigest()[:8], 16) / 2**32
    )


def test_agreement_is_the_mean_over_all_threads():
    usage = Usage()
    assert usage.agreement() == (0, None)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(usage.count_comparison, [0.0, 1.0] * 1000))
    assert usage.agreement() == (2000, 0.5)


def test_a_route_can_take_the_detected_language():
    routing = Routing(load_model("lead"), {("language", "de"): (german := load_model("centroid"))})
    pipeline = Pipeline(routing.default, route=lambda *facts: routing.choose(*facts)[1])
    text = "Die Fähre ist am Montag nicht gefahren, weil der Hafen wegen des Sturms noch geschlossen war."
    assert pipeline.run(Document(text=text)).message["model"] == german.id
    assert (
        pipeline.run(Document(text="The ferry did not sail.", lang="de")).message["model"]
        == routing.default.id
    )
