PYTHON ?= python3
BENCH_PYTHON ?= python3.12
BIN := .venv/bin
UV := $(BIN)/uv --quiet --no-python-downloads

# The tests start many processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test test-pinned test-newest test-lowest programs lint bench calibrate

demo: .venv/.core
	$(BIN)/rashomon demo

setup: .venv/.all

# Side by side, so that one works while another waits for a download or a server.
test:
	$(MAKE) --no-print-directory -j lint test-newest test-pinned

# The tests' Java processes are too short to repay its optimising compiler.
test-pinned: export JAVA_TOOL_OPTIONS += -XX:TieredStopAtLevel=1
test-pinned: .venv/.all programs
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

# Python 3.13 gets newer versions of XGBoost, scikit-learn and shap than Python 3.11 can.
test-newest: $(BIN)/uv
	set -e; python=$$(.ci/python-3.13); [ -n "$$python" ] || exit 0; \
	$(UV) venv --allow-existing -p "$$python" .venv-newest; \
	$(UV) pip install -p .venv-newest -U -e . catboost hypothesis polars pytest; \
	.venv-newest/bin/pytest -q -p no:cacheprovider tests/test_training/test_explain_matrix.py

# Whether the lower bounds in pyproject.toml are true. PYTHON must be 3.11.
test-lowest: RASHOMON := cd .venv-lowest && bin/rashomon
test-lowest: $(BIN)/uv
	$(UV) venv --clear -p $(BIN)/python .venv-lowest
	$(UV) pip install -p .venv-lowest --resolution lowest-direct -r pyproject.toml -e .
	$(UV) pip install -p .venv-lowest catboost hypothesis openpyxl polars pytest
	$(RASHOMON) --help
	$(RASHOMON) demo --seeds 1 --max-models 4
	$(RASHOMON) check --top target_lag1 || [ $$? -eq 1 ]
	$(RASHOMON) sql 'select count(*) from marts.model_scores'
	$(RASHOMON) report --export charts
	.venv-lowest/bin/pytest -q tests/test_ingest tests/test_training/test_explain.py

programs:
	.ci/system-packages
	.ci/java-21

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint dbt_project warehouse studies

bench: .venv-bench/.all
	.venv-bench/bin/python -m benchmarks

calibrate: .venv/.core
	$(BIN)/python -m benchmarks.calibration
	$(BIN)/python -m benchmarks.levers
	$(BIN)/python -m benchmarks.steady
	$(BIN)/python -m benchmarks.classes

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt uv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/uv
	$(UV) pip install -p .venv --compile-bytecode -c constraints.txt -e '.[autogluon,h2o,dask,dev]'
	$(UV) pip install -p .venv -U --no-deps --target .venv/duckdb-1.4 'duckdb==1.4.*'
	touch $@ .venv/.core

# The peers at their newest, some of which need Python 3.12.
.venv-bench/.all: pyproject.toml
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -U -e '.[autogluon,h2o]' shap shapiq woodelf-explainer mlforecast statsforecast
	touch $@
