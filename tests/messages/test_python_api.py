import json
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest

import stream_app
from stream_app import DocumentError, StoryTracker, summarize, summarize_many

FRAME = pd.DataFrame(
    {
        "id": [17, 18],
        "title": ["Harbour reopens", np.nan],
        "text": ["The harbour reopened.", np.array(["The ferry left.", "It was late."])],
        "source": pd.array([pd.NA, "wire"], dtype="string"),
        "published": pd.to_datetime(["2024-03-01 12:00", None]),
        "meta": [np.nan, 2.5],
    }
)


@pytest.mark.parametrize(
    "rows", [FRAME, FRAME.to_dict("records"), list(FRAME.itertuples()), [row for _, row in FRAME.iterrows()]]
)
def test_a_data_frames_rows_work_as_they_are(rows):
    first, second = json.loads(
        json.dumps(list(summarize_many(rows, max_words=np.int64(50))), allow_nan=False)
    )
    assert (first["id"], first["published"]) == (17, "2024-03-01T12:00:00Z")
    assert not {"source", "meta"} & first.keys()
    assert (second["source"], second["meta"], second["sentence_count"]) == ("wire", 2.5, 2)


def test_numpy_values_are_plain_in_every_entry_point():
    document = {"id": np.int32(3), "text": "A b.", "published": np.datetime64("2024-03-01", "ns")}
    assert summarize(document, title=np.nan)["published"] == "2024-03-01T00:00:00Z"
    assert type(StoryTracker().add(document)["id"]) is int


def test_documents_are_read_only_as_their_summaries_are_asked_for():
    numbers = count()
    summaries = summarize_many({"id": number, "text": "The ferry left."} for number in numbers)
    assert [each["id"] for each in islice(summaries, 3)] == [0, 1, 2]
    assert next(numbers) == 3


def test_a_bad_document_raises_or_is_handed_over():
    documents, errors = ["One.", float("nan"), "Two."], {}
    with pytest.raises(DocumentError, match="position 1"):
        list(summarize_many(documents))
    summaries = summarize_many(documents, on_error=errors.__setitem__)
    assert [each["summary"] for each in summaries] == ["One.", "Two."]
    assert {position: error.code for position, error in errors.items()} == {1: "empty_text"}


def test_a_bad_call_fails_before_any_document_is_read():
    with pytest.raises(TypeError, match="for one, use summarize"):
        summarize_many("The ferry left.")
    with pytest.raises(DocumentError, match="unknown option"):
        summarize_many([], max_wrods=5)


def test_every_exported_name_can_be_imported():
    assert [getattr(stream_app, name).__name__ for name in stream_app.__all__] == stream_app.__all__


def test_none_in_a_column_is_a_missing_text():
    errors = {}
    results = summarize_many([None, "The ferry left."], on_error=errors.__setitem__)
    assert [each["summary"] for each in results] == ["The ferry left."]
    assert errors[0].code == "empty_text"
