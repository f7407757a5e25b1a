# Each target sets up what it needs in .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint benchmark constraints

install: .venv/.base

demo: .venv/.base
	$(BIN)/nssurvey demo

test: .venv/.test .venv/duckdb-1
	$(BIN)/pytest -n 3

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make benchmark PAGES=a/folder/of/html [ONLY="crawl import"]
benchmark: .venv/.benchmark
	$(BIN)/python -m benchmarks $(PAGES) $(ONLY)

# Pins the newest versions that pyproject.toml allows. Needs uv.
constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

EXTRAS_test := [cluster,test]
EXTRAS_lint := [cluster,lint,benchmark]
EXTRAS_benchmark := [benchmark]

.venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$*)'
	touch $@

# A second DuckDB, for the test that its 1.x line opens what we write.
.venv/duckdb-1: | $(BIN)/pip
	$(BIN)/pip install --quiet --no-deps --target $@ duckdb==1.4.5

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nssurvey needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
