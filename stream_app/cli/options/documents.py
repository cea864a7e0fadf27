"""The flags that say how documents are read and how long their summaries are."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import typer

from stream_app.cli import other_cores
from stream_app.cli.options.groups import option_group
from stream_app.errors import DocumentError, UserError

if TYPE_CHECKING:
    from stream_app.messages.document import Options
    from stream_app.messages.reader import DocumentReader

# Commands annotate their options with these, so that --help does not import pydantic.
Reader: TypeAlias = "DocumentReader"
Defaults: TypeAlias = "Options"

READING = "Reading documents"
DEFAULTS = "For documents that do not say"


def flag(name: str, text: str, panel: str | None = None, **details: Any) -> Any:
    """`--some-name`, which is also the variable MUSE_STREAM_SOME_NAME."""
    variable = f"MUSE_STREAM_{name.upper().replace('-', '_')}"
    return typer.Option(
        f"--{name}", help=text, envvar=variable, show_envvar=False, rich_help_panel=panel, **details
    )


ModelName = Annotated[str, flag("model", "A built-in model's name, or a file.", metavar="M")]
Parser = Annotated[
    str | None, flag("parser", "For models that parse English: spaCy's pipeline.", metavar="NAME|FOLDER")
]
MaxDocumentBytes = Annotated[
    int, flag("max-document-bytes", "Refuse larger documents.", READING, min=1, metavar="N")
]
MaxHtmlBytes = Annotated[
    int | None,
    flag(
        "max-html-bytes", "The same for HTML with its markup. Unless set, 10 MB.", READING, min=1, metavar="N"
    ),
]


def _count(name: str, text: str) -> Any:
    return flag(name, text, DEFAULTS, metavar="N")


def build_reader(
    field: Annotated[
        list[str] | None,
        flag(
            "field",
            "Where a field is, as in text=article.body. Repeat a name for a fallback.",
            READING,
            metavar="NAME=PATH",
        ),
    ] = None,
    plain_text: Annotated[
        bool, flag("plain-text", "The input is the text itself, not JSON.", READING)
    ] = False,
    html: Annotated[bool, flag("html", "Documents that name no format are HTML.", READING)] = False,
    html_as: Annotated[
        Literal["page", "fragment"] | None,
        flag(
            "html-as", "Find the story in all HTML, or keep all its text. Unless set, by its tags.", READING
        ),
    ] = None,
    max_document_bytes: MaxDocumentBytes = 1_000_000,
    max_html_bytes: MaxHtmlBytes = None,
) -> Reader:
    from stream_app.messages.codecs.codec import JSON, PLAIN_TEXT
    from stream_app.messages.reader import DocumentReader

    if field and plain_text:
        raise UserError("--field needs JSON, so it cannot go with --plain-text")
    return DocumentReader(
        parse_fields(field or []),
        PLAIN_TEXT if plain_text else JSON,
        max_document_bytes,
        html,
        max_html_bytes,
        html_as,
    )


def parse_fields(pairs: Sequence[str]) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, path = pair.partition("=")
        if not equals:
            raise UserError(f"--field takes NAME=PATH, as in text=article.body, not {pair!r}")
        paths.setdefault(name, []).append(path)
    return paths


def build_file_reader(
    reader: Reader,
    records: Annotated[
        str | None,
        flag("records", "Where JSON files have their array, as in data.articles.", READING, metavar="PATH"),
    ] = None,
) -> Reader:
    reader.records = records
    return reader


def build_defaults(
    max_words: Annotated[int | None, _count("max-words", "Words in a summary. With no length, 100.")] = None,
    max_chars: Annotated[int | None, _count("max-chars", "Characters in a summary.")] = None,
    max_sentences: Annotated[int | None, _count("max-sentences", "Sentences in a summary.")] = None,
    ratio: Annotated[float | None, flag("ratio", "Share of the sentences.", DEFAULTS, metavar="0..1")] = None,
    headline_chars: Annotated[
        int | None, _count("headline-chars", "Characters in a headline. With no size, 75.")
    ] = None,
    headline_bytes: Annotated[int | None, _count("headline-bytes", "UTF-8 bytes in a headline.")] = None,
    headline_fill: Annotated[
        bool | None,
        flag("headline-fill", "Put keywords in a headline's spare room, as the uam models do.", DEFAULTS),
    ] = None,
    query: Annotated[
        str | None, flag("query", 'Words or "quoted phrases" to prefer.', DEFAULTS, metavar="TEXT")
    ] = None,
    include_text: Annotated[
        bool, flag("include-text", "Return the text that the offsets refer to.", DEFAULTS)
    ] = False,
    summary_only: Annotated[
        bool | None, flag("summary-only", "No headline and no keywords, which is faster.", DEFAULTS)
    ] = None,
) -> Defaults:
    given = dict(locals())
    from stream_app.messages.document import Document

    other_cores.summary_only = bool(summary_only)
    try:
        return Document.checked({"text": "-", "options": given}).options
    except DocumentError as error:
        _, name, cause = error.message.split('"', 2)
        raise UserError(f"--{name.replace('_', '-')}{cause}") from None


with_shape = option_group("reader", build_reader)
with_reader = option_group("reader", with_shape(build_file_reader))
with_defaults = option_group("defaults", build_defaults)
