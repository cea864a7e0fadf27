"""Plain words for the features, and for the other parts of a score."""

LABELS = {
    "POS_F": "Near the start",
    "POS_L": "Near the end",
    "POS_B": "Near the start or end",
    "LEN_W": "Length in words",
    "LEN_CH": "Length in characters",
    "LUHN": "Cluster of frequent words",
    "KEY": "Weight of frequent words",
    "COV": "Share of frequent words",
    "TF": "Mean word frequency",
    "TFISF": "Distinctive words",
    "CENTROID": "Typical of the document",
    "SVD": "Weight in the main topics",
    "TITLE_O": "Title words (overlap)",
    "TITLE_J": "Title words (Jaccard)",
    "TITLE_C": "Title words (cosine)",
    "TITLE_E_O": "Title word pairs (overlap)",
    "TITLE_E_J": "Title word pairs (Jaccard)",
    "D_COV_O": "Words found elsewhere (overlap)",
    "D_COV_J": "Words found elsewhere (Jaccard)",
    "D_COV_C": "Words found elsewhere (cosine)",
    "D_COV_E_O": "Pairs found elsewhere (overlap)",
    "D_COV_E_J": "Pairs found elsewhere (Jaccard)",
    "LUHN_DEG": "Cluster of well-linked words",
    "KEY_DEG": "Weight of well-linked words",
    "COV_DEG": "Share of well-linked words",
    "DEG": "Mean links of a word",
    "GRASE": "Follows common word paths",
    "LUHN_PR": "Cluster of central words",
    "KEY_PR": "Weight of central words",
    "COV_PR": "Share of central words",
    "PR": "Mean centrality of a word",
    "ML_TR": "Like other sentences (TextRank)",
    "LEAD_C": "Like the first sentence",
    "PAR_F": "Opens a paragraph",
    "PAR_POS": "Early paragraph",
    "LEN_MIN": "Long enough",
    "QUOTE": "Quotation",
    "NUMBERS": "Has numbers",
    "NAMES": "Has names",
    "QUESTION": "Question",
    "DANGLING": "Leans on the sentence before",
    "NOT_PROSE": "Heading, list item or caption",
    # The terms of the UAM extractor.
    "length": "Length in words",
    "sentence_position": "Early in paragraph",
    "paragraph_position": "Early paragraph",
    "complete": "Complete sentence",
    "question": "Question",
    "topic": "Topic words",
    "coverage": "Paragraphs covered",
    "overlap": "Overlap between sentences",
}

METHODS = {
    "score": "Scores each sentence as a weighted sum of its features, and takes the best that fit.",
    "uam": (
        "Searches for the best set of sentences. A set also gains for the paragraphs that it covers and "
        "loses for overlap, so the top scores do not always win."
    ),
    "coverage": (
        "Predicts which words and pairs a person's summary would use, and covers the most that fit. "
        "Repeats count for less, so the top scores do not always win."
    ),
}

WORD = "word:"


def labelled(name: str) -> dict[str, str]:
    """A word from the document gets its own key, so that the page can isolate its text direction."""
    if name.startswith(WORD):
        return {"word": name.removeprefix(WORD)}
    if name in LABELS:
        return {"label": LABELS[name], "name": name}
    return {"label": name.capitalize()}
