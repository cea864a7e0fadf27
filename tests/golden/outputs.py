"""What each built-in model makes of `documents.jsonl`. `make golden` runs this to rewrite `expected/`.

The documents are model-written fiction: the demo's stories, and texts from the other tests.
Each line of an expected file holds a document's id, a field's name and its value as JSON.
"""

import json
import os
import re
from pathlib import Path

from stream_app import load_model, summarize

FOLDER = Path(__file__).parent
DOCUMENTS = [json.loads(line) for line in (FOLDER / "documents.jsonl").read_bytes().splitlines()]
# Processors differ in the last digits of a float.
DIGITS = 4
_OWN_LINE = ("headline", "keywords", "sentences", "matches", "text")


def built_in_models():
    """The names that the error for an unknown model offers, so that a new model cannot be forgotten."""
    try:
        load_model("no-such-model")
    except ValueError as error:
        return re.search(r"\((.+)\)", str(error))[1].split(", ")


def outputs(name, parser=None):
    """Values by "document field". A document whose id starts with "explain" is explained."""
    model = load_model(name, parser)
    found = {}
    for document in DOCUMENTS:
        try:
            message = summarize(document, model, explain=document["id"].startswith("explain"))
        except ValueError as error:
            fields = {"error": str(error)}
        else:
            fields = _fields(message, message.get("text", document["text"]))
        found |= {f"{document['id']} {field}": _rounded(value) for field, value in fields.items()}
    return found


def _fields(message, text):
    """The whole message, without repeating the document: in the summary, "<3>" stands for sentence 3."""
    for sentence in message["sentences"]:
        message["summary"] = message["summary"].replace(sentence["text"], f"<{sentence['index']}>", 1)
        if sentence["text"] == text[sentence["start"] : sentence["end"]]:
            del sentence["text"]
    message["sentences"] = [list(sentence.values()) for sentence in message["sentences"]]
    fields = {name: message.pop(name) for name in _OWN_LINE if name in message}
    fields |= {f"explain[{index}]": each for index, each in enumerate(message.pop("explain", []))}
    return {**fields, "rest": message}


def _rounded(value):
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    # Adding zero turns -0.0 into 0.0.
    return round(value, DIGITS) + 0.0 if isinstance(value, float) else value


def read_expected(name):
    lines = (FOLDER / "expected" / f"{name}.txt").read_bytes().splitlines()
    return {key.decode(): json.loads(value) for key, value in (line.split(b": ", 1) for line in lines)}


def write_expected(name, found):
    lines = (
        f"{key}: {json.dumps(value, ensure_ascii=False, separators=(',', ':'))}\n"
        for key, value in found.items()
    )
    (FOLDER / "expected" / f"{name}.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    for name in built_in_models():
        write_expected(name, outputs(name, os.environ.get("MUSE_STREAM_PARSER")))
