"""A document together with the analysis of its text."""

from typing import NamedTuple

from stream_app.errors import DocumentError
from stream_app.features.table import FeatureTable
from stream_app.messages.document import Document
from stream_app.text.analysis import AnalyzedText
from stream_app.text.analyzer import analyze
from stream_app.text.html.extraction import extract_text


class AnalyzedDocument(NamedTuple):
    document: Document
    text: AnalyzedText
    table: FeatureTable  # Models that summarize the same document share its features.


def analyze_document(document: Document) -> AnalyzedDocument:
    source = extract_text(document.text) if document.format == "html" else document.text
    if not source or source.isspace():
        raise DocumentError("empty_text", '"text" has no text outside its markup')
    text = analyze(source, document.title)
    return AnalyzedDocument(document, text, FeatureTable(text))
