"""Counts the lines of Python that a job runs. With NUMBA_DISABLE_JIT=1, that includes the kernels.

Reads [[job, pattern, size], ...] as JSON on standard input, and prints a count for each.
"""

import json
import sys

from tests.scaling.jobs import JOBS, text_of


def count_lines(job, text):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        job(text)
    finally:
        sys.settrace(None)
    return count


if __name__ == "__main__":
    counts = []
    for name, pattern, size in json.load(sys.stdin):
        JOBS[name](text_of(pattern, 60))  # The first use loads word lists.
        counts.append(count_lines(JOBS[name], text_of(pattern, size)))
    print(json.dumps(counts))
