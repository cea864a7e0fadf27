"""The table of the opening's words, which each step of the writer fills in further.

It is one array of records because numba passes and compiles that far faster than many arrays.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Word(np.record):  # type: ignore[misc]
    """A word of the sentence, outside its dateline and brackets. Other words are named by their rows."""

    # From opening.py
    number: int  # in the text
    gap: int  # the marks before it
    word_flags: int
    start: int  # offsets in the source, with its quotation marks, sign, unit or abbreviation's dot
    end: int
    pause: int  # the comma, colon or dash before it, or 0
    bound: int  # 1 if it is written as one with the word before: "l'avion", "well-known"
    closed: int  # 1 if no phrase ends on it

    # From clause.py
    cues: int
    tag: int
    relation: int
    head: int  # The root is its own head.
    dependents: int  # the set of their relations
    main: float  # the chance that it is the root, or has a relation that a main clause can have
    pause_odds: float  # the log-odds that a comma or a full stop follows
    parent: int  # the word that it cannot stay without: its head, or a sibling nearer to that head
    depth: int
    extent: int  # how many words its subtree has
    first: int  # the first and the last of them
    last: int
    place: int  # in the order that has each word before the rest of its subtree
    order: int  # the word whose place is this row, so the first row names the root

    # From signals.py
    aside: int

    # From choices.py
    needed: int  # 1 if it must stay when its parent does
    sequel: int  # a later word that it cannot stay without, whatever the tree says, or 0
    length: int  # in characters or in bytes, whichever limit is tighter
    silent: int  # 1 for an article that is written only if there is room
    bare: int  # 1 if its head says little without it
    doubts: int  # 1 if it denies the main clause, or makes it a claim or a condition
    inverted: int  # 1 for a verb before its subject, where that cannot open a statement
    alone: float  # the chance that its subtree is a main clause, if that can be the whole headline
    risk: float  # minus the log of the chance that the rest is well-formed without its subtree, or NEVER
    abruptness: float  # how unlikely a phrase is to end on the word before its subtree, in log-odds

    # From search.py and marked_cut.py
    gain: float  # of keeping it
    cost: float  # of leaving out its subtree
    kept: int  # 1 if the pruning that is being tried has it
    shown: int  # 1 if it is also written
    ending: float  # how well the sentence stops after it


class Arc(np.record):  # type: ignore[misc]
    """One of the heads that the parser weighed for a word."""

    head: int
    chance: float
    obligatory: float  # the chance that this is its head, and cannot do without it


Words = NDArray[Word]
Arcs = NDArray[Arc]
WORD: np.dtype[Any] = np.dtype((Word, list(Word.__annotations__.items())))
ARC: np.dtype[Any] = np.dtype((Arc, list(Arc.__annotations__.items())))
