"""Every feature's name, and the family that computes it. docs/features.md defines them."""

from collections.abc import Callable
from dataclasses import dataclass

from stream_app.features.frequency import inverse_sentence_frequency, keyword_features
from stream_app.features.inputs import FeatureInputs
from stream_app.features.sentence_graph import svd_length, text_rank
from stream_app.features.similarity import similarity_to_rest, similarity_to_row
from stream_app.features.structure import form, position_and_length
from stream_app.features.word_graph import grase
from stream_app.jit.compiler import Floats


@dataclass(frozen=True, eq=False)
class Family:
    """Features that come out of one pass. `compute` gives a row for each name, in order."""

    names: str
    compute: Callable[[FeatureInputs], Floats]


def _form(inputs: FeatureInputs) -> Floats:
    return form(inputs.text.arrays, inputs.text.paragraphs, inputs.text.budget_words)


def _keywords(inputs: FeatureInputs, weights: Floats) -> Floats:
    return keyword_features(inputs.terms, inputs.term_bags, weights)


def _title_row(inputs: FeatureInputs) -> int:
    return len(inputs.text.sentence_starts)


FAMILIES = (
    Family("POS_F POS_L POS_B LEN_W LEN_CH", lambda v: position_and_length(v.text)),
    Family("LUHN KEY COV TF", lambda v: _keywords(v, v.term_bags.frequency / v.term_bags.frequency.sum())),
    Family("TFISF CENTROID", lambda v: inverse_sentence_frequency(v.term_bags)),
    Family("SVD", lambda v: svd_length(v.term_bags, v.postings)),
    Family("TITLE_O TITLE_J TITLE_C", lambda v: similarity_to_row(v.term_bags, _title_row(v))),
    Family("TITLE_E_O TITLE_E_J", lambda v: similarity_to_row(v.edge_bags, _title_row(v))[:2]),
    Family("D_COV_O D_COV_J D_COV_C", lambda v: similarity_to_rest(v.term_bags)),
    Family("D_COV_E_O D_COV_E_J", lambda v: similarity_to_rest(v.edge_bags)[:2]),
    Family("LUHN_DEG KEY_DEG COV_DEG DEG", lambda v: _keywords(v, v.node_ranks)),
    Family("GRASE", lambda v: grase(v.graph, v.node_ranks, v.edge_bags, v.text.budget_words)),
    Family("LUHN_PR KEY_PR COV_PR PR", lambda v: _keywords(v, v.page_ranks)),
    Family("ML_TR", lambda v: text_rank(v.term_bags, v.postings).reshape(1, -1)),
    Family("LEAD_C", lambda v: similarity_to_row(v.term_bags, 0)[2:]),
    Family("PAR_F PAR_POS LEN_MIN QUOTE NUMBERS NAMES QUESTION DANGLING NOT_PROSE", _form),
)

FEATURES = tuple(name for family in FAMILIES for name in family.names.split())
_ADDED = {"CENTROID", "LEAD_C", *FAMILIES[-1].names.split()}
MUSE_FEATURES = tuple(name for name in FEATURES if name not in _ADDED)
