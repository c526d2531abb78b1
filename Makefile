# Every target sets up what it needs in $(VENV). Pass flags with: make serve ARGS="--port 2200"
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: serve play test lint bench

serve: $(VENV)/has-product
	$(BIN)/dirtyaces-server $(ARGS)

play: $(VENV)/has-product
	$(BIN)/dirtyaces play $(ARGS)

test: $(VENV)/has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(ARGS)

bench: $(VENV)/has-test
	$(BIN)/python -m benchmarks $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed; name one with PYTHON=..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
