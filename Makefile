PYTHON ?= python3
BIN := .venv/bin
# Options for `serve`, as in: make run ARGS="--host 0.0.0.0 --port 8080"
ARGS ?=

.PHONY: run demo test lint bench

run: .venv/installed
	$(BIN)/knotline serve $(ARGS)

# The demo never touches the data or the services of a real site.
demo: .venv/installed
	KNOTLINE_DATA_DIR="$(CURDIR)/demo-data" DATABASE_URL= REDIS_URL= $(BIN)/knotline serve --demo $(ARGS)

test: .venv/installed-dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium \
		|| echo "Chromium could not be installed, so the browser tests will be skipped."
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	KNOTLINE_DATA_DIR=.mypy_cache/site $(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.features

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[dev]"
	touch .venv/installed $@
