"""The document: what the input topic, a file or an HTTP request holds."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from stream_app.errors import DocumentError
from stream_app.limits import Budget, HeadlineLimit

MAX_QUERY_CHARS = 10_000
MAX_QUERY_TERMS = 1_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_BODY_NAME = re.compile(r"body|content|article|description|paragraphs|^(full_?)?text$", re.IGNORECASE)
_BODY_CHARS = 300
_LENGTHS = ("max_words", "max_chars", "max_sentences", "ratio")
# A document that sets one option of a group takes none of that group from the defaults.
_GROUPS = (
    _LENGTHS,
    ("headline_bytes", "headline_chars"),
    *((name,) for name in ("headline_fill", "query", "include_text", "summary_only")),
)
_EXPECTED = {
    "id": "must be a string or an integer",
    "text": "must be a string, or a list of paragraphs",
    "format": 'must be "text", "html", "html-page" or "html-fragment"',
    "options": "must be an object",
    "query": f"must be a string of up to {MAX_QUERY_CHARS} characters, or a list of up to {MAX_QUERY_TERMS}",
}


def _mend_surrogates(text: str) -> str:
    """Replace lone surrogates, which come from cutting UTF-16 inside an emoji. Offsets do not move."""
    try:
        text.isascii() or text.encode("utf-32")
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _whole(number: Any) -> Any:
    """JSON does not tell 100.0 from 100. From 2**53 on, a float may have lost digits."""
    is_whole = isinstance(number, float) and number.is_integer() and abs(number) < 2**53
    return int(number) if is_whole else number


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, list) and all(map(is_blank, value)))


String = Annotated[str, AfterValidator(_mend_surrogates)]
Count = Annotated[int, Field(ge=1, le=1_000_000_000), BeforeValidator(_whole)]
Format = Literal["text", "html", "html-page", "html-fragment"]
_TEXT_SCHEMA = {"type": ["string", "array", "null"], "items": {"type": ["string", "null"]}}
_Query = Annotated[String, Field(max_length=MAX_QUERY_CHARS)]


class Options(BaseModel):
    """What a document asks for. All the length options that are given hold together."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")

    max_words: Count | None = Field(default=None, description="The most words in the summary.")
    max_chars: Count | None = Field(default=None, description="The most code points in the summary.")
    max_sentences: Count | None = Field(default=None, description="The most sentences in the summary.")
    ratio: Annotated[float, Field(gt=0, le=1)] | None = Field(
        default=None, description="The largest share of the document's sentences, rounded up."
    )
    headline_bytes: Count | None = Field(default=None, description="The most UTF-8 bytes in the headline.")
    headline_chars: Count | None = Field(default=None, description="The most code points in the headline.")
    headline_fill: bool | None = Field(
        default=None,
        description="Fill the headline's spare room with keywords. The `uam` models do by default.",
    )
    query: _Query | Annotated[list[_Query], Field(max_length=MAX_QUERY_TERMS)] | None = Field(
        default=None, description="Words and quoted phrases, or a list of phrases, to prefer."
    )
    include_text: bool | None = Field(default=None, description="Return the text that offsets refer to.")
    summary_only: bool | None = Field(default=None, description="Leave the headline and the keywords empty.")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data

    @property
    def budget(self) -> Budget:
        return Budget(self.max_words, self.max_chars, self.max_sentences, self.ratio)

    @property
    def headline_limit(self) -> HeadlineLimit:
        return HeadlineLimit.of(self.headline_bytes, self.headline_chars)

    def over(self, defaults: "Options") -> "Options":
        """These options, with each unset group taken from `defaults`."""
        if not (given := self.model_fields_set):
            return defaults
        taken = [name for group in _GROUPS if given.isdisjoint(group) for name in group]
        return self.model_copy(update={name: getattr(defaults, name) for name in taken})


NO_OPTIONS = Options()


def _null_is(default: Any, wire_type: Any) -> BeforeValidator:
    return BeforeValidator(lambda value: default if value is None else value, wire_type)


def _string_or_none(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _text_or_title(schema: dict[str, Any]) -> None:
    del schema["required"]
    schema["anyOf"] = [
        {"required": ["text"], "properties": {"text": {"type": ["string", "array"]}}},
        {"required": ["title"], "properties": {"title": {"type": "string"}}},
    ]


class Document(BaseModel):
    """A text to summarize. Null means absent, and unknown fields are ignored."""

    model_config = ConfigDict(frozen=True, strict=True, json_schema_extra=_text_or_title)

    id: Annotated[String | int | None, BeforeValidator(_whole)] = Field(
        default=None, description="Without one: the record's key, else its place in the topic or file."
    )
    title: String | None = Field(default=None, description="Guides the summary and the headline.")
    text: Annotated[String, WithJsonSchema(_TEXT_SCHEMA)] = Field(
        description="The body, or a list of its paragraphs. Without one, the title is the text."
    )
    lang: String | None = Field(default=None, description="A language tag, which routes can match.")
    source: String | None = Field(default=None, description="The feed's name, which routes can match.")
    url: Annotated[String | None, BeforeValidator(_string_or_none, Any)] = Field(
        default=None, description="Where the document can be read. Any value but a string counts as absent."
    )
    published: Any = Field(
        default=None,
        description="ISO 8601, RFC 2822, or epoch seconds or milliseconds. Any other value counts as absent.",
    )
    format: Annotated[Format, _null_is("text", Format | None)] = "text"
    options: Annotated[Options, _null_is(NO_OPTIONS, Options | None)] = NO_OPTIONS
    meta: Any = Field(default=None, description="Any JSON value. It is returned untouched.")

    @classmethod
    def checked(cls, data: Mapping[str, Any]) -> Self:
        """Validate, or raise a `DocumentError` of one line."""
        fields = dict(data)
        if is_blank(text := fields.get("text")):
            fields["text"] = _text_of_flash(fields)
        elif isinstance(text, list) and all(isinstance(each, str | None) for each in text):
            paragraph = "{}" if fields.get("format") in (None, "text") else "<div>{}</div>"
            fields["text"] = "\n\n".join(paragraph.format(each) for each in text if not is_blank(each))
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise _explain(error) from None


def _text_of_flash(fields: Mapping[str, Any]) -> str:
    """A flash has only a title. A record whose body is under another name must not pass for one."""
    title = fields.get("title")
    cause = '"text" is missing' if fields.get("text") is None else '"text" is empty'
    others = {name: value for name, value in fields.items() if name not in Document.model_fields}
    if not isinstance(title, str) or is_blank(title):
        raise DocumentError("empty_text", cause)
    if fields.get("text") is None and (path := _find_body(others, title)):
        raise DocumentError(
            "empty_text", f"{cause}; if it is at {path[:80]!r}, map it with --field text=PATH"
        )
    return title


def _find_body(record: Mapping[str, Any], title: str) -> str | None:
    for name, value in record.items():
        items = value if isinstance(value, list) else [value]
        size = sum(len(each) for each in items if isinstance(each, str) and each != title)
        if size >= _BODY_CHARS or (size and _BODY_NAME.search(name) and any(map(_is_prose, items))):
            return name
        for number, item in enumerate(items):
            if isinstance(item, dict) and (path := _find_body(item, title)):
                return f"{name}.{path}" if item is value else f"{name}.{number}.{path}"
    return None


def _is_prose(value: Any) -> bool:
    """Not a code or an address, as in `article_id` or `content_type`."""
    return isinstance(value, str) and (" " in value.strip() or not value.isascii())


def _explain(error: ValidationError) -> DocumentError:
    first = error.errors(include_url=False)[0]
    field, *inside = map(str, first["loc"])
    name = inside[0] if field == "options" and inside else field
    if first["type"] == "extra_forbidden":
        known = ", ".join(Options.model_fields)
        return DocumentError("invalid_option", f"unknown option {name[:40]!a}; the options are {known}")
    cause = _EXPECTED.get(name) or first["msg"].replace("Input should", "must").replace("a valid i", "an i")
    code = "invalid_option" if field == "options" else "invalid_document"
    return DocumentError(code, f'"{name}" {cause.replace("a valid ", "a ")}')
