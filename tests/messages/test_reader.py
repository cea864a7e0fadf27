import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.errors import DocumentError, UserError
from stream_app.messages.codecs import exact_json
from stream_app.messages.codecs.codec import PLAIN_TEXT
from stream_app.messages.document import Options
from stream_app.messages.reader import DocumentReader

JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


def parse(value, **settings):
    return DocumentReader(**settings).parse(
        value if isinstance(value, bytes) else json.dumps(value).encode(), 7
    )


def refusal(value, **settings):
    with pytest.raises(DocumentError) as caught:
        parse(value, **settings)
    return caught.value


def test_null_means_absent_and_unknown_fields_are_ignored():
    nulls = dict.fromkeys(["id", "title", "lang", "source", "format", "options", "meta"])
    assert parse({"text": "Hi", "author": 3, **nulls}) == parse({"text": "Hi"})
    assert parse({"text": "Hi", "options": {"ratio": None, "other": None}}).options == Options()


@pytest.mark.parametrize("given_id", [0, "", "17", 17, 2**70])
def test_an_id_keeps_its_value_and_type(given_id):
    assert repr(parse({"text": "Hi", "id": given_id}).id) == repr(given_id)


def test_without_an_id_the_fallback_is_used():
    assert parse({"text": "Hi"}).id == 7


@pytest.mark.parametrize(
    ("value", "code", "cause"),
    [
        (b"", "invalid_json", "character 1"),
        (b"The ferry is late.", "invalid_json", "--plain-text"),
        (b'{\n"text": oops}', "invalid_json", "character 9 of its line 2"),
        (b'{"text": "Hi"} x', "invalid_json", "character 16"),
        (b'{"text": "Hi", "meta": NaN}', "invalid_json", "NaN"),
        (b'{"text": "caf\xe9"}', "invalid_encoding", "byte 14"),
        (["Hi"], "invalid_document", "object"),
        ({"text": 5}, "invalid_document", '"text" must be a string'),
        ({"text": "Hi", "id": True}, "invalid_document", '"id"'),
        ({"text": "Hi", "id": 1.5}, "invalid_document", '"id"'),
        ({"text": "Hi", "format": "pdf"}, "invalid_document", '"format"'),
        ({}, "empty_text", "missing"),
        ({"text": None}, "empty_text", "missing"),
        ({"text": " \n\u3000"}, "empty_text", "empty"),
        ({"text": "Hi", "options": []}, "invalid_option", "object"),
        ({"text": "Hi", "options": {"max_word": 5}}, "invalid_option", "max_word'"),
        pytest.param(b"[" * 900_000, "too_large", "nested", id="deep"),
        pytest.param(b" " * 1_000_001, "too_large", "1000000 bytes", id="long"),
        pytest.param(b'{"meta": ' + b"9" * 900_000 + b"}", "too_large", "digits", id="digits"),
    ],
)
def test_a_refusal_has_a_code_and_names_the_cause(value, code, cause):
    error = refusal(value)
    assert error.code == code
    assert cause in error.message


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("max_words", value) for value in (0, -1, "5", True, 2.5, 2**40)],
        *[("ratio", value) for value in (0, 1.01, "0.5", True)],
        *[("query", value) for value in (5, [5], "a" * 10_001, ["a"] * 1_001)],
        ("include_text", 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_options_are_strict(name, value):
    error = refusal({"text": "Hi", "options": {name: value}})
    assert error.code == "invalid_option"
    assert error.message.startswith(f'"{name}" must')


def test_a_tombstone_is_refused():
    with pytest.raises(DocumentError, match="tombstone"):
        DocumentReader().parse(None, 1)


def test_a_message_does_not_quote_the_document():
    secret = "secret\x1b " * 500
    for value in (
        {"text": {"body": secret}},
        {"text": "Hi", "format": secret},
        {"text": "Hi", "options": {secret: 1}},
    ):
        message = refusal(value).message
        assert len(message) < 250
        assert message.isprintable()


def test_the_nesting_limit_is_exact():
    def nested(levels):
        return b'{"text": "Hi", "meta": ' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"

    assert parse(nested(exact_json.MAX_DEPTH)).meta
    assert refusal(nested(exact_json.MAX_DEPTH + 1)).code == "too_large"


def test_half_a_surrogate_pair_is_replaced_without_moving_offsets():
    document = parse(rb'{"text": "a\ud83d b \ud83d\ude00", "title": "\udc00"}')
    assert (document.text, document.title) == ("a\ufffd b 😀", "\ufffd")


def test_a_byte_order_mark_and_raw_line_breaks_are_accepted():
    assert parse(b'\xef\xbb\xbf{"text": "a\n\tb"}').text == "a\n\tb"


@pytest.mark.parametrize(
    "meta",
    [
        b"false",
        b"[1.10,1e400,1E-7,0.12345678901234567890123]",
        rb'{"\ud800":[-18446744073709551617,2.50,"\udc00"]}',
    ],
)
def test_meta_is_written_back_digit_for_digit(meta):
    assert exact_json.dumps(parse(b'{"text": "Hi", "meta": ' + meta + b"}").meta) == meta


@given(JSON_VALUES)
def test_any_meta_survives(meta):
    wire = json.loads(json.dumps(meta))
    assert json.loads(exact_json.dumps(parse({"text": "Hi", "meta": meta}).meta)) == wire


@given(st.dictionaries(st.sampled_from(["id", "title", "format", "options", "source"]), JSON_VALUES))
def test_any_object_is_a_document_or_a_document_error(fields):
    try:
        assert parse({"text": "Hi", **fields}).text == "Hi"
    except DocumentError as error:
        assert error.code in ("invalid_document", "invalid_option")


def test_fields_are_mapped_by_dotted_paths():
    record = {"a": {"parts": [{"body": "Hi"}], "dc.title": "T"}, "source": {"id": 1}, "link": "u", "id": 4}
    fields = {
        "text": "a.parts.0.body",
        "title": "a.dc.title",
        "source": "",
        "meta.url": "link",
        "lang": "a.b.c",
    }
    document = parse(record, fields=fields)
    assert (document.id, document.text, document.title) == (4, "Hi", "T")
    assert (document.source, document.lang, document.meta) == (None, None, {"url": "u"})


def test_a_path_that_finds_no_text_is_named():
    assert "a.body" in refusal({"text": "Not this."}, fields={"text": "a.body"}).message


def test_only_known_fields_can_be_mapped():
    with pytest.raises(UserError, match="'body'"):
        DocumentReader({"body": "text"})


def test_plain_text_is_never_parsed():
    document = parse(b'{"text": 1}', codec=PLAIN_TEXT)
    assert (document.id, document.text) == (7, '{"text": 1}')


def test_html_is_only_a_default():
    assert parse({"text": "Hi"}, html=True).format == "html"
    assert parse({"text": "Hi", "format": "text"}, html=True).format == "text"


def test_one_length_option_replaces_all_the_default_lengths_and_nothing_else():
    defaults = Options(max_words=10, ratio=0.5, headline_chars=30, query="port")
    merged = Options(max_chars=99).over(defaults)
    assert merged.model_dump(exclude_none=True) == {"max_chars": 99, "headline_chars": 30, "query": "port"}
