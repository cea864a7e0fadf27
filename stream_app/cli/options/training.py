"""The flags that say how to train, which `evaluate` needs too for its experiments."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from stream_app.cli.options.documents import Parser, build_defaults, flag
from stream_app.cli.options.groups import option_group
from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.training.corpora.example import Length
    from stream_app.training.optimizers.search import Search
    from stream_app.training.settings import Settings

LENGTH = "Length, for documents that do not say"
TRAINING = "Training"
SEARCH = "The optimizer"

Training: TypeAlias = "Settings"
Start = Annotated[str | None, flag("start", "A model to start from.", TRAINING, metavar="M")]


def _size(name: str, text: str) -> Any:
    return flag(name, text, LENGTH, metavar="N")


def build_length(
    max_words: Annotated[int | None, _size("max-words", "Words in a summary. With no length, 100.")] = None,
    max_chars: Annotated[int | None, _size("max-chars", "Characters in a summary.")] = None,
    max_sentences: Annotated[int | None, _size("max-sentences", "Sentences in a summary.")] = None,
    ratio: Annotated[float | None, flag("ratio", "Share of the sentences.", LENGTH, metavar="0..1")] = None,
    match_references: Annotated[
        bool, flag("match-references", "As many characters as the document's references have.", LENGTH)
    ] = False,
    headline_chars: Annotated[
        int | None, _size("headline-chars", "Characters in a headline. With no size, 75.")
    ] = None,
    headline_bytes: Annotated[int | None, _size("headline-bytes", "UTF-8 bytes in a headline.")] = None,
) -> "Length":
    sizes = dict(locals())
    from stream_app.training.corpora.example import Length

    if sizes.pop("match_references") and max_chars:
        raise UserError("give --max-chars or --match-references, not both")
    return Length(build_defaults(**sizes), match_references)


def _count(name: str, text: str, least: int, most: int) -> Any:
    return flag(name, text, SEARCH, min=least, max=most, metavar="N")


def _share(name: str, text: str) -> Any:
    return flag(name, text, SEARCH, min=0, max=1, metavar="X")


def build_search(
    optimizer: Annotated[
        Literal["genetic", "cma-es"], flag("optimizer", "How to search.", SEARCH)
    ] = "genetic",
    population: Annotated[int | None, _count("population", "Vectors: 500, CMA-ES 40.", 4, 20_000)] = None,
    generations: Annotated[int | None, _count("generations", "At most: 200.", 1, 10_000)] = None,
    patience: Annotated[
        int | None, _count("patience", "Generations without gain before it stops: 1, CMA-ES 20.", 1, 10_000)
    ] = None,
    survivors: Annotated[float | None, _share("survivors", "The share that breeds: 0.2.")] = None,
    crossover: Annotated[float | None, _share("crossover", "The chance of two parents: 0.8.")] = None,
    mutation: Annotated[float | None, _share("mutation", "A weight's chance to mutate: 0.03.")] = None,
    mutation_range: Annotated[float | None, _share("mutation-range", "The largest factor: 0.3.")] = None,
) -> "Search":
    given = {name: value for name, value in locals().items() if value is not None}
    from stream_app.training.optimizers.search import CMA_ES, Search

    return replace(CMA_ES if optimizer == "cma-es" else Search(), **given)


def _text(name: str, text: str, metavar: str = "NAME") -> Any:
    return flag(name, text, TRAINING, metavar=metavar)


def build_settings(
    length: "Length",
    search: "Search",
    method: Annotated[str, _text("method", "muse, coverage, uam, headline, parser or background.")] = "muse",
    seed: Annotated[int, flag("seed", "For splits and search.", TRAINING, min=0, max=2**32, metavar="N")] = 0,
    fitness: Annotated[
        list[str] | None, _text("fitness", "What to maximize: rouge-1-f. Repeat for a blend.", "MEASURE[=W]")
    ] = None,
    corpus_weight: Annotated[
        list[str] | None, _text("corpus-weight", "A corpus's weight in the mean: 1. Repeatable.", "NAME=W")
    ] = None,
    features: Annotated[str, _text("features", "The features to use, if not the paper's 31.", "A,B")] = "",
    prune: Annotated[
        float | None,
        flag("prune", "Drop features that correlate above this.", TRAINING, min=0, max=1, metavar="R"),
    ] = None,
    stop_words: Annotated[str | None, _text("stop-words", "none, auto or a language code.")] = None,
    stemming: Annotated[str | None, _text("stemming", "none, prefix, auto or a language.")] = None,
    node_rank: Annotated[
        str | None, _text("node-rank", "degree, in-degree, out-degree, hits, pagerank.")
    ] = None,
    no_standalone: Annotated[
        bool, flag("no-standalone", "Let the model choose sentences that need missing context.", TRAINING)
    ] = False,
    parser: Parser = None,
) -> "Settings":
    from stream_app.models.model_file import parse_model_file
    from stream_app.training.fit.methods import METHODS
    from stream_app.training.fit.starting_model import starting_content
    from stream_app.training.scoring.rouge import Measure
    from stream_app.training.settings import Settings

    if method not in METHODS:
        raise UserError(f"unknown method {method!r}; the methods are {', '.join(METHODS)}")
    settings = Settings(
        method=method,
        seed=seed,
        length=length,
        fitness={Measure.named(name): weight for name, weight in _weighted(fitness or ["rouge-1-f"]).items()},
        corpus_weights=_weighted(corpus_weight or []),
        search=search,
        features=tuple(dict.fromkeys(features.upper().replace(",", " ").split())),
        prune=prune,
        standalone=not no_standalone,
        stop_words=stop_words,
        stemming=stemming,
        node_rank=node_rank,
        parser=parser,
    )
    # Parsing a trial model file checks the features and the text options, and names a wrong one.
    weights = dict.fromkeys(settings.features or ["POS_F"], 1.0)
    parse_model_file({**starting_content(settings, None), "weights": weights})
    return settings


def _weighted(pairs: list[str]) -> dict[str, float]:
    weights = {}
    for pair in pairs:
        name, _, number = pair.rpartition("=") if "=" in pair else (pair, "", "1")
        try:
            weights[name] = float(number)
        except ValueError:
            weights[name] = math.nan
        if not 1e-9 <= weights[name] <= 1e9:
            raise UserError(f"{pair!r}: a weight must be a number above 0, as in {name}=2")
    return weights


with_settings = option_group(
    "settings", option_group("search", build_search)(option_group("length", build_length)(build_settings))
)
