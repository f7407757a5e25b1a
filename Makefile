# Each target sets up what it needs in .venv, at the versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install demo test smoke lint benchmark constraints

install: $(VENV)/.base

demo: $(VENV)/.base
	$(BIN)/nssurvey demo

test: $(VENV)/.test $(VENV)/duckdb-1 $(VENV)/pywb/.installed
	$(BIN)/pytest -n 4 --dist loadfile

# A real run, a scheduled firing and an import, for another Python: make smoke PYTHON=python3.14 VENV=.venv/3.14
smoke: $(VENV)/.test
	$(BIN)/pytest tests/flows/commands/test_run.py tests/flows/commands/test_schedule.py \
		tests/flows/commands/test_import.py

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make benchmark PAGES=a/folder/of/html [ONLY="crawl import"]
benchmark: $(VENV)/.benchmark
	$(BIN)/python -m benchmarks $(PAGES) $(ONLY)

PLATFORMS := x86_64-apple-darwin aarch64-apple-darwin x86_64-manylinux_2_28 aarch64-manylinux_2_28

# Pins the newest versions that pyproject.toml allows, and fails if `make demo` would then need a compiler
# anywhere. The remedy is a cap in pyproject.toml for that platform, like cryptography's. Needs uv.
constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt
	for platform in $(PLATFORMS); do for python in 3.11 3.12 3.13 3.14; do \
		echo "Wheels for Python $$python on $$platform"; \
		uv pip compile pyproject.toml --constraint constraints.txt --only-binary :all: --quiet \
			--python-platform $$platform --python-version $$python >/dev/null || exit; \
	done; done

EXTRAS_test := [cluster,test]
EXTRAS_lint := [cluster,lint,benchmark]
EXTRAS_benchmark := [benchmark]

$(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$*)'
	touch $@

# A second DuckDB, for the test that its 1.x line opens what we write.
$(VENV)/duckdb-1: | $(BIN)/pip
	$(BIN)/pip install --quiet --no-deps --target $@ duckdb==1.4.5

# A real web archive, for the tests of `backfill`. It needs Python 3.11, without which those tests skip.
$(VENV)/pywb/.installed: | $(BIN)/pip
	if python3.11 -m venv $(@D); then \
		$(@D)/bin/pip install --quiet 'pywb==2.10.*' 'setuptools<80' && touch $@; \
	fi

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nssurvey needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
