"""The cost of HTML: python -m benchmarks.markup [PAGE.html ...]"""

import multiprocessing
import resource
import sys
import time
from pathlib import Path
from statistics import mean, median

from benchmarks.timing import print_table
from stream_app.errors import DocumentError
from stream_app.sources.markup_encoding import decode_file
from stream_app.text.html.extraction import extract

SIZE = 1_000_000
# An opening, and a unit that is repeated with its number in place of #.
HOSTILE = {
    "nested blocks": ("", "<div>x"),
    "nested tables": ("", "<table><tr><td>x"),
    "tiny paragraphs": ("", "<p>x"),
    "open formatting": ("", "<p><b a=#>x</p>"),
    "a long open link": (f'<p><a class="{"x" * (SIZE // 2)}">', "<p>x"),
    "stray text in a table": ("<table>", "x<a></a>"),
    "forms": ("", "<form><div></form>"),
    "a menu": ("<select>", "<option selected>x"),
    "attributes": ("<p ", "a# "),
    "broken JSON-LD": ('<script type="application/ld+json">', '{"author":"'),
    "wide table cells": ("<table>", "<tr><td>#<td colspan=999>" + "The ferry sailed at noon. " * 5),
}


def _seconds(html, as_page):
    started = time.process_time()
    extract(html, as_page)
    return time.process_time() - started


def _hostile_cost(name):
    opening, unit = HOSTILE[name]
    html = (opening + "".join(unit.replace("#", str(n)) for n in range(SIZE // len(unit))))[:SIZE]
    seconds = [f"{_seconds(html, as_page):.2f}" for as_page in (False, True)]
    return [name, *seconds, str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)]


def _pages(paths):
    for path in paths:
        try:
            yield decode_file(Path(path).read_bytes(), None)
        except DocumentError as error:
            print(f"{path}: {error}", file=sys.stderr)


def main():
    extract("<p>The libraries are loaded now.", as_page=True)
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as fresh:
        rows = fresh.map(_hostile_cost, HOSTILE, chunksize=1)
    print_table("Hostile markup", ["A megabyte of", "Fragment, s", "Page, s", "Process, MB"], rows)
    if times := [[1e3 * _seconds(html, way) for way in (False, True)] for html in _pages(sys.argv[1:])]:
        columns = list(zip(*times, strict=True))
        rows = [[each.__name__, *(f"{each(column):.1f}" for column in columns)] for each in (median, mean)]
        print_table(f"{len(times)} pages", ["", "Fragment, ms", "Page, ms"], rows)


if __name__ == "__main__":
    main()
