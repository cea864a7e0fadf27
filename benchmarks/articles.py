"""The documents that the benchmarks run on."""

import json
from collections import defaultdict

from stream_app.sources.files import Files
from stream_app.text.analyzer import analyze

WORDS = range(300, 901)
SETS = {"Arab": "Arabic", "Cyrl": "Cyrillic", "Deva": "Indic", "Beng": "Indic", "Jpan": "Japanese"}
ENGLISH = "English"


def read_articles(paths, any_length=False):
    """Messages as JSON bytes, without a corpus's references, by script. English is a set of its own."""
    sets = defaultdict(list)
    for record in Files().records(paths):
        fields = record.fields()
        text = analyze(fields["text"])
        if any_length or text.budget_words.sum() in WORDS:
            kept = {name: fields[name] for name in ("id", "title", "text") if name in fields}
            name = ENGLISH if text.language == "en" else SETS.get(text.script, f"other {text.script}")
            sets[name].append(json.dumps(kept, ensure_ascii=False).encode())
    return dict(sorted(sets.items(), key=lambda item: (item[0] != ENGLISH, -len(item[1]))))
