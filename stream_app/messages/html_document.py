"""Turns a document in HTML into one in plain text."""

from stream_app.errors import DocumentError
from stream_app.messages.document import Document
from stream_app.text.html.extraction import extract, is_page, plain_title


def is_web_page(document: Document) -> bool:
    return document.format == "html-page" or (document.format == "html" and is_page(document.text))


def as_plain_text(document: Document) -> Document:
    """A page's metadata fills the fields that the document leaves open."""
    if document.format == "text":
        return document
    text, metadata = extract(document.text, is_web_page(document))
    if not text:
        raise DocumentError("empty_text", '"text" has no text outside its markup')
    fields = {name: value for name, value in metadata._asdict().items() if not getattr(document, name)}
    if document.title:
        fields["title"] = plain_title(document.title)
    return document.model_copy(update={**fields, "text": text, "format": "text"})
