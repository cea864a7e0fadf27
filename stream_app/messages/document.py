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
    model_validator,
)

from stream_app.errors import DocumentError
from stream_app.limits import Budget, HeadlineLimit

MAX_QUERY_CHARS = 10_000
MAX_QUERY_TERMS = 1_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_LENGTHS = ("max_words", "max_chars", "max_sentences", "ratio")
# A document that sets one option of a group takes none of that group from the defaults.
_GROUPS = (_LENGTHS, ("headline_bytes", "headline_chars"), ("headline_fill",), ("query",), ("include_text",))
_EXPECTED = {
    "id": "must be a string or an integer",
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


String = Annotated[str, AfterValidator(_mend_surrogates)]
Count = Annotated[int, Field(ge=1, le=1_000_000_000)]
Format = Literal["text", "html", "html-page", "html-fragment"]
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


class Document(BaseModel):
    """A text to summarize. Null means absent, and unknown fields are ignored."""

    model_config = ConfigDict(frozen=True, strict=True)

    id: String | int | None = Field(
        default=None, description="Without one: the record's key, else its place in the topic or file."
    )
    title: String | None = Field(default=None, description="Guides the summary and the headline.")
    text: String = Field(description="The body. It must hold more than white space.")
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
        try:
            document = cls.model_validate(dict(data))
        except ValidationError as error:
            raise _explain(error) from None
        if not document.text or document.text.isspace():
            raise DocumentError("empty_text", '"text" is empty')
        return document


def _explain(error: ValidationError) -> DocumentError:
    first = error.errors(include_url=False)[0]
    field, *inside = map(str, first["loc"])
    if field == "text" and (first["type"] == "missing" or first["input"] is None):
        return DocumentError("empty_text", '"text" is missing')
    name = inside[0] if field == "options" and inside else field
    if first["type"] == "extra_forbidden":
        known = ", ".join(Options.model_fields)
        return DocumentError("invalid_option", f"unknown option {name[:40]!a}; the options are {known}")
    cause = _EXPECTED.get(name) or first["msg"].replace("Input should", "must").replace("a valid i", "an i")
    code = "invalid_option" if field == "options" else "invalid_document"
    return DocumentError(code, f'"{name}" {cause.replace("a valid ", "a ")}')
