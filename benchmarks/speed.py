"""Summarizing on one core, in one process."""

import json
from statistics import mean

from benchmarks.timing import in_turns, print_table, ratio, spread, whole_message
from stream_app.errors import ModelError
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.reader import DocumentReader
from stream_app.messages.summary import encode
from stream_app.models.model_file import BUILT_IN, load_model
from stream_app.pipeline import Pipeline

USUAL_CHARS = 600  # about the 100 words that we give


def _rate(seconds):
    return spread([1 / each for each in seconds], 0)


def peers(messages):
    from benchmarks.peers import PEERS, summary_by

    texts = [json.loads(message)["text"] for message in messages]
    jobs = {name: (lambda text, name=name: summary_by(name, text, USUAL_CHARS), texts) for name in PEERS}
    times = in_turns({"muse-stream": (whole_message(), messages), **jobs}, rounds=5)
    rows = [[name, _rate(each), ratio(each, times["muse-stream"], 1)] for name, each in times.items()]
    title = f"Peers: {len(texts)} articles of {mean(len(text.split()) for text in texts):.0f} words"
    print_table(title, ["Summarizer", "Documents a second", "We are faster by"], rows)


def scripts(sets):
    times = in_turns({name: (whole_message(), messages[:200]) for name, messages in sets.items()})
    sizes = {name: mean(map(len, messages[:200])) for name, messages in sets.items()}
    rates = {name: [sizes[name] / each / 1e6 for each in times[name]] for name in sets}
    first = next(iter(sets))
    rows = [
        [
            name,
            len(sets[name][:200]),
            _rate(times[name]),
            spread(rates[name], 1),
            ratio(rates[name], rates[first]),
        ]
        for name in sets
    ]
    print_table("Scripts", ["Set", "Articles", "Documents a second", "MB a second", f"Against {first}"], rows)


def models(messages, parser=None):
    jobs = {}
    for name in BUILT_IN:
        try:
            jobs[name] = whole_message(load_model(name, parser)), messages
        except ModelError as error:
            print(f"{name} is left out: {error}")
    times = in_turns(jobs, rounds=5)
    rows = [[name, _rate(each), ratio(each, times["muse"])] for name, each in times.items()]
    print_table("Models", ["Model", "Documents a second", "CPU against muse"], rows)


def stages(messages):
    reader, model = DocumentReader(), load_model()
    documents = [reader.parse(message, 0) for message in messages]
    # A title that fits is the headline, which would hide the cost of writing one.
    untitled = [json.dumps({"text": each.text}, ensure_ascii=False).encode() for each in documents]

    def without_headline(message):
        return encode(
            Pipeline(model, summary_only=True).summarize(analyze_document(reader.parse(message, 0))).message
        )

    times = in_turns(
        {
            "parse": (lambda message: reader.parse(message, 0), messages),
            "sentences and words": (analyze_document, documents),
            "serialize": (encode, [Pipeline(model).run(document).message for document in documents]),
            "the whole message": (whole_message(), messages),
            "untitled, without headline and keywords": (without_headline, untitled),
            "untitled, the whole message": (whole_message(), untitled),
        }
    )
    rows = [[name, spread([1e6 * each for each in seconds], 0)] for name, seconds in times.items()]
    print_table("Stages", ["Stage", "CPU microseconds"], rows)
    *_, bare, headlined = times.values()
    print(f"\nHeadline and keywords multiply it by {ratio(headlined, bare)}.")
