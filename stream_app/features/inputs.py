"""A document's terms, edges and graphs under one set of options. A graph is built when first asked for."""

from functools import cached_property
from typing import Literal, NamedTuple

from stream_app.features.bags import count_terms
from stream_app.features.sentence_graph import Postings, index_landmarks
from stream_app.features.word_graph import Graph, build_graph, hits_authority, page_rank
from stream_app.jit.compiler import Floats
from stream_app.text.analysis import AnalyzedText
from stream_app.text.words.stemming import TextOptions, reduce_terms

NodeRank = Literal["degree", "in-degree", "out-degree", "hits", "pagerank"]


class FeatureOptions(NamedTuple):
    text: TextOptions = TextOptions()
    node_rank: NodeRank = "degree"


EVERY_WORD = FeatureOptions()


class FeatureInputs:
    def __init__(self, text: AnalyzedText, options: FeatureOptions) -> None:
        self.text = text
        self.options = options
        self.terms, self.term_bags, self.edges, self.edge_bags = count_terms(
            text.terms, text.first_words, text.title_terms, reduce_terms(text, options.text)
        )

    @cached_property
    def graph(self) -> Graph:
        return build_graph(self.edges, len(self.term_bags.frequency))

    @cached_property
    def page_ranks(self) -> Floats:
        return page_rank(self.graph)

    @cached_property
    def node_ranks(self) -> Floats:
        match self.options.node_rank:
            case "degree":
                return self.graph.in_degree + self.graph.out_degree
            case "in-degree":
                return self.graph.in_degree
            case "out-degree":
                return self.graph.out_degree
            case "hits":
                return hits_authority(self.edges, len(self.term_bags.frequency))
            case "pagerank":
                return self.page_ranks

    @cached_property
    def postings(self) -> Postings:
        return index_landmarks(self.term_bags)
