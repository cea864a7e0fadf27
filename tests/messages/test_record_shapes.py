import json

import jsonschema
import pytest

from schemas.generator.files import json_schema
from stream_app.cli.options.documents import build_reader
from stream_app.cli.options.topic_shapes import build_topic_reader
from stream_app.errors import DocumentError, UserError
from stream_app.messages.html_document import as_plain_text


def parse(record, *fields):
    return build_reader(list(fields)).parse(json.dumps(record).encode(), 1)


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"text": ["One.", "", None, "Two."]}, "One.\n\nTwo."),
        ({"text": ["<b>One</b>", "<p>Two</p>"], "format": "html"}, "One\n\nTwo"),
        ({"title": "Dam bursts", "content_type": "flash", "byline": "By the night desk"}, "Dam bursts"),
        ({"title": "Dam bursts", "text": [], "body": "An empty text is always a flash."}, "Dam bursts"),
    ],
)
def test_paragraphs_and_flashes_are_documents_and_the_schema_agrees(record, text):
    assert as_plain_text(parse(record)).text == text
    jsonschema.validate(record, json_schema("document"))


@pytest.mark.parametrize("fields", [(), ("text=story.bdy",)])
def test_a_body_under_another_name_does_not_pass_for_a_flash(fields):
    with pytest.raises(DocumentError, match=r"if it is at 'story\.body'"):
        parse({"title": "Dam bursts", "story": {"body": "It burst at noon."}}, *fields)


def test_whole_numbers_may_have_a_fraction_of_zero():
    document = parse({"id": 7.0, "text": "A.", "options": {"max_words": 100.0}})
    assert repr((document.id, document.options.max_words)) == "(7, 100)"
    for record in ({"id": 1e30}, {"options": {"max_words": 100.5}}):
        with pytest.raises(DocumentError, match="integer"):
            parse({"text": "A.", **record})


def test_a_repeated_field_falls_back_from_the_last():
    records = [{"a": "A", "b": "B"}, {"a": "A", "b": " "}, {"a": "A"}]
    assert [parse(each, "text=a", "text=b").text for each in records] == ["B", "A", "A"]
    assert parse({"text": "A", "by": "x"}, "source=by", "source=").source is None
    with pytest.raises(DocumentError, match="nothing at 'b' or 'a'"):
        parse({}, "text=a", "text=b")


def test_each_topic_has_its_own_shape_over_the_general_one():
    general = build_reader(["text=body", "id=uuid"])
    reader = build_topic_reader(general, ["blogs:text=content"], ["blogs:html", "notes:plain-text"])
    value = b'{"uuid": 5, "body": "Body", "content": "Content"}'
    documents = [reader.for_topic(topic).parse(value, 1) for topic in ("wire", "blogs", "notes")]
    expected = [(5, "Body", "text"), (5, "Content", "html"), (1, value.decode(), "text")]
    assert [(each.id, each.text, each.format) for each in documents] == expected
    with pytest.raises(UserError, match="TOPIC:NAME=PATH"):
        build_topic_reader(general, ["text=dc:body"])
