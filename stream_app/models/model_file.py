"""The model file: plain JSON that records everything that changes a result."""

import hashlib
import json
import os
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, StrictBool, ValidationError, field_validator, model_validator

from stream_app.errors import ModelError
from stream_app.features.inputs import FeatureOptions, NodeRank
from stream_app.features.registry import FEATURES
from stream_app.features.topic.background import Background
from stream_app.headlines.uam.parser import ParserPlace
from stream_app.models.model import Model
from stream_app.models.sections.background import CountsSection, Language
from stream_app.models.sections.base import Section, Weight
from stream_app.models.sections.coverage import CoverageSelection
from stream_app.models.sections.headline import DEFAULT_HEADLINE, PhraseHeadline
from stream_app.models.sections.parser import ParserHeadline
from stream_app.models.sections.uam import UamSelection
from stream_app.selection.weighted import FeatureWeights, WeightedSelector
from stream_app.text.words.stemming import TextOptions

# Leaves room for the control message and Kafka's own framing within the default 1 MiB.
MAX_MODEL_BYTES = 950_000

_FOLDER = Path(__file__).parent / "built_in"
BUILT_IN = (
    "default",
    "coverage",
    "muse",
    "paper-english",
    "paper-hebrew",
    "paper-bilingual",
    "uam",
    "uam-parser",
    "centroid",
    "lead",
    "textrank",
)


class TextSection(Section):
    stop_words: str = Field(default="none", description='"none", "auto" or a language code.')
    stemming: str = Field(default="none", description='"none", "prefix", "auto" or a Snowball language.')

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        self.build()
        return self

    def build(self) -> TextOptions:
        return TextOptions(self.stop_words, self.stemming)


class ScoreSelection(Section):
    """Sentences by falling score while they fit."""

    method: Literal["score"]
    skip: StrictBool = Field(default=True, description="False stops at the first sentence that does not fit.")

    def build(self, weights: FeatureWeights, background: Background) -> WeightedSelector:
        return WeightedSelector(weights, self.skip)


class ModelFile(Section):
    """A model. `format`, `name` and `weights` make a whole one."""

    format: Literal[1]
    name: Annotated[str, Field(min_length=1, max_length=64)]
    description: str = ""
    weights: dict[str, Weight] = Field(default={}, description="By feature name. Missing ones are zero.")
    normalization: Literal["min-max"] = "min-max"
    text: TextSection = TextSection()
    node_rank: NodeRank = "degree"
    selection: ScoreSelection | CoverageSelection | UamSelection = Field(
        default=ScoreSelection(method="score"), discriminator="method"
    )
    standalone: StrictBool = Field(
        default=False, description="Choose only sentences that a reader can follow."
    )
    lead_first: StrictBool = Field(default=True, description="With `standalone`, open news on its lead.")
    headline: PhraseHeadline | ParserHeadline = Field(default=DEFAULT_HEADLINE, discriminator="method")
    background: dict[Language, CountsSection] = Field(default={}, description="By language, else by script.")
    training: dict[str, JsonValue] = Field(default={}, description="How it was made. It changes no summary.")

    @field_validator("format", mode="before")
    @classmethod
    def _is_format_one(cls, value: Any) -> Any:
        if isinstance(value, bool) or value != 1:
            raise ValueError(f"this release reads format 1, not {value!a:.20}")
        return value

    @field_validator("name")
    @classmethod
    def _is_plain_name(cls, name: str) -> str:
        if not name.isprintable() or "@" in name or name != name.strip():
            raise ValueError("must be printable, with no @ and no space at either end")
        return name

    @field_validator("weights")
    @classmethod
    def _names_features(cls, weights: dict[str, float]) -> dict[str, float]:
        for name in weights:
            if name not in FEATURES:
                raise ValueError(f"unknown feature {name[:40]!a}; the features are {', '.join(FEATURES)}")
        return weights

    @model_validator(mode="after")
    def _can_rank(self) -> Self:
        if isinstance(self.selection, ScoreSelection) and not any(self.weights.values()):
            raise ValueError("all weights are zero")
        if isinstance(self.selection, UamSelection) and any(self.weights.values()):
            raise ValueError('the uam selection uses no feature weights; its own go in "selection"')
        if len(self.canonical) > MAX_MODEL_BYTES:
            raise ValueError(f"it is larger than {MAX_MODEL_BYTES} bytes, too large for a Kafka message")
        return self

    @property
    def canonical(self) -> bytes:
        """The bytes that the id hashes. Defaults are left out, so that a new setting changes no id."""
        content = self.model_dump(mode="json", exclude_defaults=True)
        return json.dumps(
            content, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
        ).encode()

    @cached_property
    def id(self) -> str:
        return f"{self.name}@{hashlib.sha256(self.canonical).hexdigest()[:8]}"

    def build(self, parser: ParserPlace = None) -> Model:
        weights = FeatureWeights(self.weights, FeatureOptions(self.text.build(), self.node_rank))
        background = {language: counts.build() for language, counts in self.background.items()}
        selector, headline = self.selection.build(weights, background), self.headline
        fills = isinstance(self.selection, UamSelection)
        headliner = headline.build(parser) if isinstance(headline, ParserHeadline) else headline.build(fills)
        rules = self.standalone, self.lead_first
        return Model(
            self.id,
            self.name,
            self.weights,
            weights,
            selector,
            headliner,
            background,
            *rules,
        )


def parse_model_file(data: Mapping[str, Any]) -> ModelFile:
    try:
        return ModelFile.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        place = ".".join(str(part)[:40] for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        cause = "unknown key" if first["type"] == "extra_forbidden" else cause
        raise ModelError("invalid model: " + (f"{place!a}: {cause}" if place else cause)) from None


def read_model_file(name_or_path: str | os.PathLike[str]) -> ModelFile:
    """A built-in name wins over a file of that name. Write `./name` for the file."""
    if isinstance(name_or_path, str) and name_or_path in BUILT_IN:
        return _built_in(name_or_path)
    try:
        return parse_model_file(json.loads(Path(name_or_path).read_bytes()))
    except FileNotFoundError:
        raise ModelError(f"{name_or_path}: no such file or built-in model ({', '.join(BUILT_IN)})") from None
    except (ModelError, OSError) as error:
        raise ModelError(f"{name_or_path}: {getattr(error, 'strerror', error)}") from None
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{name_or_path}: not a JSON model file: {error}") from None


@cache
def _built_in(name: str) -> ModelFile:
    file, changes = ("coverage", {"standalone": True}) if name == "default" else (name, {})
    return parse_model_file({**json.loads((_FOLDER / f"{file}.json").read_bytes()), **changes, "name": name})


@cache
def _built_in_model(name: str, parser: ParserPlace) -> Model:
    return _built_in(name).build(parser)


def load_model(name_or_path: str | os.PathLike[str] = "default", parser: ParserPlace = None) -> Model:
    """Load a built-in model by name, or a model file. Raises a `ValueError` that names the fault.

    `parser` is the name or folder of a spaCy pipeline, for a model whose headlines need one.
    """
    if name_or_path in BUILT_IN:
        return _built_in_model(name_or_path, parser)
    return read_model_file(name_or_path).build(parser)
