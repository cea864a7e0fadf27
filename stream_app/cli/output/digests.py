"""Prints a digest as a brief, or as JSON Lines."""

import sys

from stream_app.cli.output.summaries import write_lines
from stream_app.messages.codecs import exact_json
from stream_app.messages.story import DigestStory
from stream_app.stories.brief import to_html, to_markdown


def print_digest(stories: list[DigestStory], output_format: str, title: str) -> None:
    if output_format == "json":
        write_lines(b"".join(exact_json.dumps(story) + b"\n" for story in stories))
    else:
        sys.stdout.write((to_html if output_format == "html" else to_markdown)(stories, title))
