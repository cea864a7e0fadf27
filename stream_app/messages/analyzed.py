"""A document together with the analysis of its text."""

from typing import NamedTuple

from stream_app.errors import DocumentError
from stream_app.features.table import FeatureTable
from stream_app.messages.document import Document
from stream_app.messages.html_document import as_plain_text
from stream_app.text.analysis import AnalyzedText
from stream_app.text.analyzer import analyze


class AnalyzedDocument(NamedTuple):
    document: Document  # In plain text, if it came as HTML.
    text: AnalyzedText
    table: FeatureTable  # Models that summarize the same document share its features.


def analyze_document(document: Document) -> AnalyzedDocument:
    document = as_plain_text(document)
    if not document.text or document.text.isspace():
        raise DocumentError("empty_text", '"text" is empty')
    text = analyze(document.text, document.title)
    return AnalyzedDocument(document, text, FeatureTable(text))
