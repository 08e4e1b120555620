PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: bench demo model test lint

demo: $(READY)
	@$(BIN)/nightlight demo

test: $(READY)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

# About five minutes. docs/training.md says what CORPORA holds.
model: $(READY)
	@test -d "$(CORPORA)" || { echo "Usage: make model CORPORA=FOLDER"; exit 2; }
	$(BIN)/python -m nightlight.core.train.shipped "$(CORPORA)"
	$(BIN)/python -m benchmarks.quality "$(CORPORA)" --record

# Most of an hour, on a quiet machine. docs/benchmarks.md says what CORPORA holds.
bench: $(READY)
	@test -d "$(CORPORA)" || { echo "Usage: make bench CORPORA=FOLDER"; exit 2; }
	$(BIN)/python -m benchmarks.detector_speed "$(CORPORA)"
	$(BIN)/python -m benchmarks.load "$(CORPORA)"
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.outreach_speed "$(CORPORA)"
	$(BIN)/python -m benchmarks.feed_crowd
	$(BIN)/python -m benchmarks.reliability
	$(BIN)/python -m benchmarks.quality "$(CORPORA)"
	$(BIN)/python -m benchmarks.papers "$(CORPORA)"

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
