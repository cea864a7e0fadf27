import sys
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from stream_app.errors import UserError
from stream_app.training.optimizers.genetic import genetic_algorithm
from stream_app.training.optimizers.optimize import optimize
from stream_app.training.optimizers.search import CMA_ES, Search, normalized

# Its plain sum is negative, so the paper's normalization could never reach it.
GOAL = np.array([0.1, -0.5, 0.15, -0.25])
SEARCHES = pytest.mark.parametrize("search", [Search(patience=5), replace(CMA_ES, generations=60)])


def closeness(population):
    return -np.abs(population - GOAL).sum(axis=1)


@SEARCHES
def test_finds_the_best_vector_and_repeats_by_seed(search):
    first, again, other = (optimize(closeness, np.zeros(4), search, seed) for seed in (1, 1, 2))
    assert first.vector == pytest.approx(GOAL, abs=0.02)
    assert first.history == again.history != other.history
    assert [best for best, _ in first.history] == sorted(best for best, _ in first.history)


@SEARCHES
def test_a_warm_start_is_never_lost(search):
    found = optimize(closeness, 7 * GOAL, replace(search, generations=2), 0)
    assert found.vector == pytest.approx(GOAL)


@SEARCHES
def test_stops_on_a_plateau_even_with_one_weight(search):
    found = optimize(lambda population: np.ones(len(population)), np.zeros(1), search, 0)
    assert len(found.history) == 1 + search.patience


def test_the_best_fifth_lives_on_and_only_children_are_scored():
    sizes = []

    def fitness(population):
        sizes.append(len(population))
        return closeness(population)

    (first, scores), (second, _) = islice(
        genetic_algorithm(fitness, np.zeros(4), Search(), np.random.default_rng(0)), 2
    )
    assert sizes == [500, 400]
    assert np.array_equal(second[:100], first[np.argsort(-scores)[:100]])


def test_a_sum_near_zero_neither_flips_nor_blows_up_a_vector():
    assert normalized(np.array([[1.0, -1.0], [-3.0, 1.0], [0, 0]])).tolist() == [
        [0.5, -0.5],
        [-0.75, 0.25],
        [0, 0],
    ]


def test_cma_es_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "cma", None)
    with pytest.raises(UserError, match="needs the train extra"):
        optimize(closeness, np.zeros(4), CMA_ES, 0)
