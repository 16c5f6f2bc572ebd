PYTHON ?= python3
BIN := .venv/bin

.PHONY: all site test lint

all: .venv/installed
	$(BIN)/course release
	$(BIN)/course build
	$(BIN)/course sample
	@echo "Site:              _build/html/index.html"
	@echo "Student notebooks: exercises/"

site: .venv/installed
	$(BIN)/course build

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@
