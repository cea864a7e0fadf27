"""The features again, in plain Python and networkx, sharing no code with the kernels.

A sentence is a list of terms. The benchmark runs this too, as the speed of the obvious way.
"""

import math
from collections import Counter
from itertools import combinations, pairwise
from statistics import fmean

import networkx as nx
import numpy as np


def ratio(part, whole):
    return part / whole if whole else 0.0


def overlap(a, b):
    return ratio(len(set(a) & set(b)), min(len(set(a)), len(set(b))))


def jaccard(a, b):
    return ratio(len(set(a) & set(b)), len(set(a) | set(b)))


def cosine(a, b):
    a, b = Counter(a), Counter(b)
    return ratio(sum(a[term] * b[term] for term in a), math.hypot(*a.values()) * math.hypot(*b.values()))


def luhn(sentence, keywords):
    clusters = []
    for place in (place for place, term in enumerate(sentence) if term in keywords):
        if clusters and place - clusters[-1][-1] <= 5:
            clusters[-1].append(place)
        else:
            clusters.append([place])
    return max((len(c) ** 2 / (c[-1] - c[0] + 1) for c in clusters), default=0.0)


def keyword_family(names, sentences, weight):
    threshold = 1.0001 * fmean(weight.values()) if weight else 0
    keywords = {term for term in weight if weight[term] > threshold}
    rows = (
        [luhn(s, keywords) for s in sentences],
        [sum(weight[term] for term in keywords.intersection(s)) for s in sentences],
        [ratio(len(keywords.intersection(s)), len(keywords)) for s in sentences],
        [ratio(sum(weight[term] for term in s), len(s)) for s in sentences],
    )
    return dict(zip(names.split(), rows, strict=True))


def word_graph(sentences):
    graph = nx.DiGraph()
    graph.add_nodes_from(term for sentence in sentences for term in sentence)
    for sentence in sentences:
        graph.add_edges_from(pairwise(sentence))
    return graph


def page_rank(graph):
    return nx.pagerank(graph, tol=1e-10, max_iter=1000)


def authority(graph):
    if not graph:
        return {}
    links, scores = nx.to_numpy_array(graph), np.ones(len(graph))
    for _ in range(30):
        scores = links.T @ links @ scores
        scores /= scores.sum() or 1
    return dict(zip(graph, scores, strict=True))


NODE_RANKS = {
    "degree": lambda graph: dict(graph.degree),
    "in-degree": lambda graph: dict(graph.in_degree),
    "out-degree": lambda graph: dict(graph.out_degree),
    "hits": authority,
    "pagerank": page_rank,
}


def bushy_edges(graph, rank):
    order = {term: place for place, term in enumerate(graph)}
    forward = graph.copy()
    forward.remove_edges_from([(a, b) for a, b in graph.edges if order[a] >= order[b]])
    arrivals = {term: [a for a in graph.pred[term] if forward.has_edge(a, term)] for term in graph}
    found = set()
    for _ in range(5):
        best = {}
        for term in graph:
            ways = (best[a] for a in arrivals[term] if (a, term) not in found)
            weight, path = max(ways, key=lambda way: way[0], default=(0, []))
            best[term] = weight + rank[term], [*path, term]
        paths = (way for way in best.values() if len(way[1]) > 1)
        found.update(pairwise(max(paths, key=lambda way: way[0], default=(0, []))[1]))
    return found


def svd(sentences):
    terms = sorted({term for sentence in sentences for term in sentence})
    if not terms:
        return [0.0] * len(sentences)
    counts = [Counter(sentence) for sentence in sentences]
    _, sigma, vt = np.linalg.svd([[count[term] for count in counts] for term in terms], full_matrices=False)
    return np.linalg.norm(sigma[:, None] ** 2 * vt, axis=0).tolist()


def text_rank(sentences):
    graph = nx.empty_graph(len(sentences))
    for (i, a), (j, b) in combinations(enumerate(map(set, sentences)), 2):
        if a & b and len(a) * len(b) > 1:
            graph.add_edge(i, j, weight=len(a & b) / (math.log(len(a)) + math.log(len(b))))
    return list(page_rank(graph).values())


def features(sentences, title, written, node_rank="degree"):
    """`written` is each sentence's text. Returns every feature's values, by name."""
    count, title = len(sentences), sentences[0] if title is None else title
    frequency = Counter(term for sentence in sentences for term in sentence)
    spread = Counter(term for sentence in sentences for term in set(sentence))
    tfisf = {t: n * (1 - ratio(math.log(spread[t]), math.log(count))) for t, n in frequency.items()}
    edges = [list(pairwise(sentence)) for sentence in sentences]
    graph = word_graph(sentences)
    rank = NODE_RANKS[node_rank](graph)
    bushy = bushy_edges(graph, rank)
    total = frequency.total()

    def to_rest(measure, rows):
        return [
            measure(row, [x for other in rows[:i] + rows[i + 1 :] for x in other])
            for i, row in enumerate(rows)
        ]

    return {
        "POS_F": [1 / i for i in range(1, count + 1)],
        "POS_L": list(range(1, count + 1)),
        "POS_B": [max(1 / i, 1 / (count - i + 1)) for i in range(1, count + 1)],
        "LEN_W": [len(text.split()) for text in written],
        "LEN_CH": [len(text) for text in written],
        **keyword_family("LUHN KEY COV TF", sentences, {term: n / total for term, n in frequency.items()}),
        **keyword_family("LUHN_DEG KEY_DEG COV_DEG DEG", sentences, rank),
        **keyword_family("LUHN_PR KEY_PR COV_PR PR", sentences, page_rank(graph)),
        "TFISF": [ratio(sum(tfisf[term] for term in s), len(s)) for s in sentences],
        "CENTROID": [sum(tfisf[term] for term in set(s)) for s in sentences],
        "SVD": svd(sentences),
        "TITLE_O": [overlap(s, title) for s in sentences],
        "TITLE_J": [jaccard(s, title) for s in sentences],
        "TITLE_C": [cosine(s, title) for s in sentences],
        "LEAD_C": [cosine(s, sentences[0]) for s in sentences],
        "TITLE_E_O": [overlap(e, list(pairwise(title))) for e in edges],
        "TITLE_E_J": [jaccard(e, list(pairwise(title))) for e in edges],
        "D_COV_O": to_rest(overlap, sentences),
        "D_COV_J": to_rest(jaccard, sentences),
        "D_COV_C": to_rest(cosine, sentences),
        "D_COV_E_O": to_rest(overlap, edges),
        "D_COV_E_J": to_rest(jaccard, edges),
        "GRASE": [
            len(bushy.intersection(e)) / len(text.split()) for e, text in zip(edges, written, strict=True)
        ],
        "ML_TR": text_rank(sentences),
    }
