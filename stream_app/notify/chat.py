"""An alert as a message that Slack and Mattermost both take.

All of its text may come from a document, so none of it may mention anyone, label a link or open a code block.
"""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from stream_app.messages.alert import AlertMessage

MOST_ENTRIES = 8
_HEADING_CHARS, _NAMES_CHARS, _SENTENCE_CHARS, _URL_CHARS = 200, 300, 300, 1000

# The two services share the first three escapes and no others, so the other marks become look-alikes.
_INERT = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "＠", "#": "＃", "[": "［", "]": "］"}
    | {"*": "∗", "_": "＿", "~": "∼", "`": "'", "|": "¦", "\\": "＼"}
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# An invisible character here keeps an address in the text from becoming a link.
_INSIDE_AN_ADDRESS = re.compile(r"(?<=\w:)(?=//)|(?<=\w\.)(?=[^\W\d]{2})")


def chat_message(alert: AlertMessage) -> dict[str, Any]:
    entries = alert["entries"]
    names = _inert(", ".join(entry["name"] for entry in entries), _NAMES_CHARS)
    lines = [f"*{names}* ({_inert(alert['list'], _NAMES_CHARS)})"]
    if heading := alert.get("title") or alert["headline"]:
        lines.append(f"“{_inert(heading, _HEADING_CHARS)}”")
    quotes = (next((hit for hit in entry["hits"] if hit["field"] == "text"), None) for entry in entries)
    sentences = dict.fromkeys(_around(hit["sentence"], hit["form"]) for hit in quotes if hit)
    lines += [f"> {_inert(sentence, 2 * _SENTENCE_CHARS)}" for sentence in list(sentences)[:MOST_ENTRIES]]
    origin = (_inert(each, _HEADING_CHARS) for each in (alert.get("source", ""), alert.get("published", "")))
    if footer := " · ".join(filter(None, (*origin, _link(alert.get("url", ""))))):
        lines += ["", footer]
    return {"text": "\n".join(lines), "unfurl_links": False, "unfurl_media": False}


def _around(sentence: str, form: str) -> str:
    start = max(0, min(sentence.find(form) - _SENTENCE_CHARS // 2, len(sentence) - _SENTENCE_CHARS))
    end = start + _SENTENCE_CHARS
    return "…" * (start > 0) + sentence[start:end] + "…" * (end < len(sentence))


def _inert(text: str, most: int) -> str:
    line = _UNPRINTABLE.sub("", " ".join(text.split()))
    short = line if len(line) <= most else f"{line[: most - 1]}…"
    return _INSIDE_AN_ADDRESS.sub("\u200b", short).translate(_INERT)


def _link(url: str) -> str:
    """The address, bare, so that it shows where it leads. One that could mislead is left out."""
    try:
        parts = urlsplit(url)
        host = parts.netloc.encode("idna").decode()
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[A-Za-z0-9.:-]+", host):
        return ""
    link = quote(parts._replace(netloc=host).geturl(), safe="%/:?=&#+,;", errors="replace")
    return link.replace("~", "%7E").replace("&", "&amp;") if len(link) <= _URL_CHARS else ""
