import pytest

from stream_app.messages.document import Options
from stream_app.models.model_file import parse_model_file
from stream_app.training.corpora.example import Length
from stream_app.training.evaluation.run import EvaluationSettings, evaluate
from stream_app.training.evaluation.tables import overview
from stream_app.training.scoring.quotations import BROKEN_QUOTATIONS, breaks_quotation
from stream_app.training.scoring.systems import Task, opening
from stream_app.training.settings import Settings
from tests.fixtures.corpora import as_examples


def breaks(marked, *chosen):
    """`marked` has a bar between its sentences."""
    parts = marked.split("|")
    starts = [len("".join(parts[:index])) for index in range(len(parts))]
    return breaks_quotation("".join(parts), [(starts[i], starts[i] + len(parts[i].rstrip())) for i in chosen])


@pytest.mark.parametrize("marks", ["“”", '""', "„“", "«»", "»«", "””", "「」", "‘’", "''"])
def test_half_a_quotation_is_broken_in_any_marks(marks):
    text = "The port shut. |Ada said: {}We can't wait. |Boats must sail.{} |It rained.".format(*marks)
    assert [breaks(text, *chosen) for chosen in ([1], [0, 2], [1, 3])] == [True] * 3
    assert [breaks(text, *chosen) for chosen in ([1, 2], [0, 3])] == [False] * 2


@pytest.mark.parametrize(
    "text",
    [
        "It shut. |Ada said: “We wait.\n\n|“Boats must sail.”",
        "It shut. |Ada said: “We\nwait. |Boats must\nsail.”",
        "Det stengte.\n|– Vi venter. |Båtene må gå, sier Ada.",
    ],
)
def test_quotations_over_paragraphs_and_lines_or_after_a_dash(text):
    assert (breaks(text, 1), breaks(text, 2), breaks(text, 1, 2)) == (True, True, False)


def test_a_whole_quotation_needs_its_speaker():
    text = "Ada was firm. |“Boats must sail.” |“They will,” Bo said."
    assert (breaks(text, 1), breaks(text, 0, 1), breaks(text, 2)) == (True, False, False)


@pytest.mark.parametrize(
    "text",
    [
        "The crews' boats left. |It's late. |The pilots' did not.",
        'A 5" pipe burst. |It rained. |A 9" pipe held.',
        'צה"ל הודיע. |ירד גשם. |ארה"ב הגיבה.',
        "Ada said “wait.\n\n|It rained.\n\n|Bo said “go”.",
    ],
)
def test_apostrophes_and_stray_marks_open_no_quotation(text):
    assert not breaks(text, 1)


def test_the_opening_knows_where_it_was_cut():
    [example] = as_examples([{"text": "It  shut.\n\nAda said “go” twice."}])
    answer = opening(example, Task(length=Length(Options(max_chars=20))))
    assert (answer.text[-2:], answer.spans) == ("“g", ((0, 22),))


def test_fewer_broken_quotations_count_as_better():
    text = "Ada said “we wait {}. Boats must sail.” Then it rained."
    examples = as_examples([{"text": text.format(n), "summaries": ["It rained."]} for n in range(12)])
    last = parse_model_file({"format": 1, "name": "last", "weights": {"POS_L": 1}})
    settings = Settings(length=Length(Options(max_words=5)))
    plan = EvaluationSettings({"last": last}, settings, measures=[BROKEN_QUOTATIONS])
    rows = overview(evaluate(examples, plan).tables).rows
    assert rows == [["last", "0.0 ±0.0 ▲"], ["opening", "100.0 ±0.0  "]]
