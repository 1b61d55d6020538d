PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# `make test TRAIN=` leaves torch out, and the tests of training then skip.
TRAIN ?= $(VENV)/installed-train
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# The tests start many processes, and each would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint fleet drill soak bench

demo: $(VENV)/installed
	@echo "Reading four invented articles from examples/articles.jsonl with the built-in student." >&2
	@$(BIN)/eventwire extract examples/articles.jsonl --format pretty --db sqlite:///$(VENV)/demo.db

test: $(VENV)/installed-dev $(TRAIN)
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(VENV)/installed-dev $(VENV)/installed-train
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

fleet: $(VENV)/installed
	$(BIN)/python ops/fleet.py

drill: $(VENV)/installed-dev
	$(BIN)/python ops/drill.py

soak: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks soak

bench: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Eventwire needs Python 3.11 or newer; try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Eventwire into $(VENV); this takes a minute or two." >&2
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[$*]"
	@touch $(VENV)/installed $@
