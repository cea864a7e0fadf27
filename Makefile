PYTHON ?= python3
BIN := .venv/bin
# Two files at a time: many tests mostly wait for a broker or a process.
PYTEST := $(BIN)/pytest -n 2 --dist loadfile
WITH_PARSER := MUSE_STREAM_PARSER=$${MUSE_STREAM_PARSER:-$$(.ci/parser-model)}

.PHONY: demo test test-slow test-bounds lint soak benchmark golden release-files

demo: .venv/has-product
	@$(BIN)/muse-stream demo

test: .venv/has-test
	$(PYTEST) -m "not slow"

test-slow: .venv/has-ci
	$(PYTEST) -m slow

# Kernels do not check their indexes. This compiles them again so that they do.
test-bounds: .venv/has-ci
	NUMBA_BOUNDSCHECK=1 $(PYTEST) -m "not slow" tests/text tests/features tests/selection tests/focus tests/keywords tests/headlines

# Rewrites the expected outputs of the built-in models, after a change that is meant to alter them.
golden: .venv/has-ci
	$(WITH_PARSER) $(BIN)/python -m tests.golden.outputs

# Run on a release's commit. It stores the files and names that every later release must still accept.
release-files: .venv/has-ci
	$(WITH_PARSER) $(BIN)/python -m tests.compatibility.record $$(git rev-parse --short=7 HEAD)

# A million documents in each delivery mode, through three brokers, with faults. FLAGS=--help lists the options.
soak: .venv/has-test
	$(BIN)/python -m tests.soak $(FLAGS)

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks $(or $(CORPUS),$(error give your documents: make benchmark CORPUS=news.jsonl)) $(FLAGS)

lint: .venv/has-ci
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --explicit-package-bases schemas/generator
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/has-product: pyproject.toml | $(BIN)/python
	@echo "Installing muse-stream into .venv ..." >&2
	@$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	@echo "Installing muse-stream[$*] into .venv ..." >&2
	@$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@ .venv/has-product
