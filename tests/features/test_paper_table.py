"""The features against Table 1 of the MUSE paper. The sample and the table are read from the paper itself."""

import numpy as np
import pytest

from stream_app.features.inputs import FeatureOptions
from stream_app.features.registry import MUSE_FEATURES
from stream_app.features.table import FeatureTable
from stream_app.text.analyzer import analyze
from stream_app.text.words.stemming import TextOptions
from tests.fixtures.requirements import ROOT


@pytest.fixture(scope="module")
def rows(shared):
    """For each feature, the paper's ten values and ours."""
    before, after = (shared / "papers/muse.txt").read_text().split("Figure 4. Sample AP880217")
    sentences = [line.split("\t")[1] for line in before.strip().splitlines()[-10:]]
    lines = (line.split("\t") for line in after.splitlines()[:45])
    table = {name.rstrip("*"): [*map(float, cells)] for name, *cells in lines if len(cells) == 10}
    text = analyze("\n\n".join(sentences))
    assert len(text.sentence_starts) == 10
    ours = FeatureTable(text).raw(MUSE_FEATURES, FeatureOptions(TextOptions("en", "english")))
    return {name: (np.array(table[name]), values) for name, values in zip(MUSE_FEATURES, ours, strict=True)}


@pytest.mark.parametrize(
    ("name", "within"), [("POS_F", 5e-4), ("POS_L", 0), ("POS_B", 5e-4), ("LEN_W", 0), ("LEN_CH", 2)]
)
def test_position_and_length_match(rows, name, within):
    np.testing.assert_allclose(*rows[name], atol=within + 1e-9, rtol=0)


def test_the_docs_give_each_other_rows_correlation(rows):
    page = (ROOT / "docs/features.md").read_text()
    found = {
        name: f"{np.corrcoef(theirs, ours)[0, 1]:.2f}" if theirs.any() else "none"
        for name, (theirs, ours) in rows.items()
        if not name.startswith(("POS", "LEN"))
    }
    lines = {line.split("`")[1]: line for line in page.splitlines() if line.startswith("| `")}
    assert {name: lines[name].split("|")[-2].strip() for name in found} == found
