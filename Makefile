PYTHON ?= python3
BENCH_PYTHON ?= python3.12
BIN := .venv/bin

.PHONY: setup demo test lint bench calibrate

demo: .venv/.core
	$(BIN)/rashomon demo

setup: .venv/.all

test: lint
	.ci/system-packages
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint dbt_project warehouse studies

bench: .venv-bench/.all
	.venv-bench/bin/python -m benchmarks

calibrate: .venv/.core
	$(BIN)/python -m benchmarks.calibration

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[autogluon,h2o,dask,dev]'
	$(BIN)/pip install -q -U --no-deps --target .venv/duckdb-1.4 'duckdb==1.4.*'
	touch $@ .venv/.core

# The peers at their newest, some of which need Python 3.12.
.venv-bench/.all: pyproject.toml
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -U -e '.[autogluon,h2o]' shap shapiq woodelf-explainer
	touch $@
