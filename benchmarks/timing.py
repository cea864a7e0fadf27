"""Times jobs in turns, so that a slow spell of the machine falls on all of them alike."""

import time
from statistics import median

from stream_app.messages.reader import DocumentReader
from stream_app.messages.summary import encode
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline

ROUNDS = 7
LEAST_SECONDS = 0.5


def whole_message(model="default", **keywords):
    """What a worker does with a record: parse, summary, headline, keywords and serialize."""
    reader, loaded = DocumentReader(), load_model(model) if isinstance(model, str) else model
    return lambda message: encode(Pipeline(loaded, **keywords).run(reader.parse(message, 0)).message)


def seconds_each(job, items, least=LEAST_SECONDS):
    began, passes = time.process_time(), 0
    while not passes or time.process_time() - began < least:
        for item in items:
            job(item)
        passes += 1
    return (time.process_time() - began) / passes / len(items)


def in_turns(jobs, rounds=ROUNDS):
    """`jobs` maps a name to a function and its items. Gives the CPU seconds an item, for each round."""
    for job, items in jobs.values():
        seconds_each(job, items[:20], least=0)
    turns = [{name: seconds_each(*job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: [turn[name] for turn in turns] for name in jobs}


def spread(values, digits=2):
    values = sorted(values)
    return f"{median(values):,.{digits}f} ({values[0]:,.{digits}f} to {values[-1]:,.{digits}f})"


def ratio(over, under, digits=2):
    return spread([a / b for a, b in zip(over, under, strict=True)], digits)


def print_table(title, head, rows):
    lines = [head, ["---"] * len(head), *rows]
    print(f"\n## {title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)
