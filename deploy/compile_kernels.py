"""Fills the kernel cache, so that a container compiles nothing at start or at a swap."""

from typing import get_args

from stream_app.features.inputs import NodeRank
from stream_app.features.registry import FEATURES
from stream_app.focus.forms.affixes import load_affixes
from stream_app.models.model_file import BUILT_IN, load_model, parse_model_file
from stream_app.pipeline import warm_up
from stream_app.worker.stories.warm_up import warm_up_stories

for name in BUILT_IN:
    if not name.endswith("-parser"):  # It needs an extra, and has no kernels of its own.
        warm_up(load_model(name))

load_affixes()
warm_up_stories(load_model("default"))

every_feature = {"format": 1, "name": "all", "weights": dict.fromkeys(FEATURES, 1)}
for node_rank in get_args(NodeRank):
    warm_up(parse_model_file({**every_feature, "node_rank": node_rank}).build())
