"""What a document can make a worker do, and texts that repeat in the ways that make such work costly."""

from itertools import count

from stream_app import Entry, StoryTracker, Watchlist, load_model, summarize

# `#` becomes a word that differs each time.
PIECES = [
    *("a ", "the ", "# ", "Mr. ", "U.S. ", "he said, ", "and ", "of # ", "12,5 ", "-", "\n", "\n\n"),
    *("The # sank. ", "It rained. ", '"Go # now." ', '"', "(", ") ", ": ", "北京", "。", "ไทย", "שלום "),
    *("🇫🇷", "e\u0301\u0301", "👩\u200d", "क्"),
]
MODEL = load_model("default")


def text_of(pattern, size):
    words = ("".join("bakodumile"[int(digit)] for digit in str(number)) for number in count(100))
    parts, length = ["Go "], 0
    while length < size:
        parts.append("".join(next(words) if letter == "#" else letter for letter in pattern))
        length += len(parts[-1])
    return "".join(parts)


def summary_and_headline(text):
    summarize(text, MODEL, title=text[: len(text) // 4])


def long_limits(text):
    summarize(text, MODEL, max_chars=len(text) // 2, headline_chars=len(text) // 2)


def matching(text):
    phrases = [
        phrase for length in (8, 30, 90) if any(map(str.isalpha, phrase := text[3 : 3 + length].strip()))
    ]
    summarize(text, MODEL, query=["Go", *phrases], watchlist=Watchlist(map(Entry, ["Go", *phrases])))


def watchlist(text):
    """The list grows with the text, and every entry begins a match."""
    names = [f"Go {text[start : start + 20].strip()}" for start in range(3, len(text), 40)]
    summarize(
        text.replace(" ", " Go "), MODEL, watchlist=Watchlist(Entry(" ".join(name.split())) for name in names)
    )


def stories(text):
    tracker = StoryTracker(MODEL)
    for each in (text, f"{text} Later, 40 more came."):
        tracker.add(each)


JOBS = {job.__name__: job for job in (summary_and_headline, long_limits, matching, watchlist, stories)}
