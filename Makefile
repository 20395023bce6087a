PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install demo test test-slow lint format

install: .venv/.installed

demo: .venv/.installed
	$(BIN)/etapp eval
	for suite in conversations memory unprompted; do $(BIN)/etapp eval --suite $$suite --limit 80 || exit; done

test: .venv/.installed-dev
	$(BIN)/pytest -q -n 2 -m "not slow"

# Real language models, a browser, a cluster, a server and fresh installs.
test-slow: .venv/.installed-dev
	$(BIN)/pytest -q -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11+ is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	$(BIN)/python -m compileall -q src
	touch $@ .venv/.installed
