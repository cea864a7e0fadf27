"""Ranks of the word graph's nodes, and GRASE (Last and Litvak, sections 3.2 and 3.3)."""

from typing import NamedTuple

import numpy as np

from stream_app.features.bags import Bags, Edges, share
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper

DAMPING = 0.85
TOLERANCE = 1e-6
MAX_ROUNDS = 100
HITS_ROUNDS = 30
GRASE_PATHS = 5


class Graph(NamedTuple):
    """Edges grouped by their target: those into a node are `starts[node]:starts[node + 1]`."""

    starts: Ints
    sources: Ints  # the node that each edge comes from
    edges: Ints  # each edge's number in `Edges`
    in_degree: Floats
    out_degree: Floats


@kernel
def build_graph(edges: Edges, nodes: int) -> Graph:
    in_degree, out_degree = np.zeros(nodes), np.zeros(nodes)
    for edge in range(len(edges.sources)):
        out_degree[edges.sources[edge]] += 1
        in_degree[edges.targets[edge]] += 1
    # Shifted by one while filling, so that each node's cursor ends up as the next node's start.
    starts = np.zeros(nodes + 2, np.int32)
    for node in range(nodes):
        starts[node + 2] = starts[node + 1] + int(in_degree[node])
    sources, numbers = np.empty(len(edges.sources), np.int32), np.empty(len(edges.sources), np.int32)
    for edge in range(len(edges.sources)):
        place = starts[edges.targets[edge] + 1]
        sources[place], numbers[place] = edges.sources[edge], edge
        starts[edges.targets[edge] + 1] += 1
    return Graph(starts, sources, numbers, in_degree, out_degree)


@kernel_helper
def scale_to_sum_one(values: Floats) -> None:
    total = 0.0
    for value in values:
        total += value
    for index in range(len(values)):
        values[index] = share(values[index], total)


@kernel
def page_rank(graph: Graph) -> Floats:
    """Formula 17, updated in place, which needs half the rounds."""
    nodes = len(graph.in_degree)
    ranks, passed_on, per_edge = np.zeros(nodes), np.zeros(nodes), np.zeros(nodes)
    for node in range(nodes):
        per_edge[node] = passed_on[node] = share(DAMPING, graph.out_degree[node])
    for _ in range(MAX_ROUNDS):
        change = 0.0
        for node in range(nodes):
            rank = 1 - DAMPING
            for place in range(graph.starts[node], graph.starts[node + 1]):
                rank += passed_on[graph.sources[place]]
            change += abs(rank - ranks[node])
            ranks[node], passed_on[node] = rank, rank * per_edge[node]
        if change <= TOLERANCE * nodes:
            break
    scale_to_sum_one(ranks)
    return ranks


@kernel
def hits_authority(edges: Edges, nodes: int) -> Floats:
    authority = np.ones(nodes)
    for _ in range(HITS_ROUNDS):
        hub = np.zeros(nodes)
        for edge in range(len(edges.sources)):
            hub[edges.sources[edge]] += authority[edges.targets[edge]]
        authority = np.zeros(nodes)
        for edge in range(len(edges.sources)):
            authority[edges.targets[edge]] += hub[edges.sources[edge]]
        scale_to_sum_one(authority)
    return authority


@kernel_helper
def _take_heaviest_path(graph: Graph, ranks: Floats, taken: Ints) -> None:
    """Mark the heaviest path of untaken forward edges. Ties go to the earliest node, then edge."""
    weight, arrival = np.zeros(len(ranks)), np.zeros(len(ranks), np.int32)
    heaviest, end = 0.0, -1
    for node in range(len(ranks)):
        before, arrival[node] = -1.0, -1
        for place in range(graph.starts[node], graph.starts[node + 1]):
            source = graph.sources[place]
            if source < node and not taken[graph.edges[place]] and weight[source] > before:
                before, arrival[node] = weight[source], place
        weight[node] = ranks[node] + max(before, 0.0)
        if before >= 0 and weight[node] > heaviest:
            heaviest, end = weight[node], node
    while end >= 0 and arrival[end] >= 0:
        taken[graph.edges[arrival[end]]] = 1
        end = graph.sources[arrival[end]]


@kernel
def grase(graph: Graph, ranks: Floats, edge_bags: Bags, words: Ints) -> Floats:
    """A sentence's edges on the paths of the highest total node rank, per word.

    Only edges towards a term that first occurs later are followed, which leaves no cycle.
    """
    taken = np.zeros(len(graph.edges), np.int32)
    for _ in range(GRASE_PATHS):
        _take_heaviest_path(graph, ranks, taken)
    out = np.zeros((1, len(words)))
    for sentence in range(len(words)):
        on_paths = 0.0
        for entry in range(edge_bags.starts[sentence], edge_bags.starts[sentence + 1]):
            on_paths += taken[edge_bags.items[entry]]
        out[0, sentence] = share(on_paths, float(words[sentence]))
    return out
