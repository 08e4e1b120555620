PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
READY := .venv/.ready

.PHONY: adapter bench bench-faults bench-outreach bench-quality corpora demo model test lint

demo: $(READY)
	@$(BIN)/nightlight demo

test: $(READY)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

# docs/training.md says what the folder holds.
corpora:
	@test -d "$(CORPORA)" || { echo "Usage: make $(MAKECMDGOALS) CORPORA=FOLDER"; exit 2; }

# About half an hour on a processor with 16-bit floats, and longer without.
# PyTorch gets a place of its own, since CTranslate2 would import it at every start.
adapter: corpora $(READY)
	$(PYTHON) -m venv .venv/adapt
	.venv/adapt/bin/pip install --quiet --constraint constraints.txt --editable '.[adapt]' pytest pytest-asyncio pytest-timeout
	.venv/adapt/bin/pytest -q --noconftest tests/core/train/test_adaptation.py
	.venv/adapt/bin/python -m nightlight.core.train.shipped_adapter "$(CORPORA)"
	$(MAKE) model

# About a quarter of an hour.
model: corpora $(READY)
	$(BIN)/python -m nightlight.core.train.shipped "$(CORPORA)"
	$(BIN)/python -m benchmarks.quality "$(CORPORA)" --record

# The benchmarks want a quiet machine. docs/benchmarks.md says what each measures.
bench: corpora $(READY)
	$(BIN)/python -m benchmarks.detector_speed "$(CORPORA)"
	$(BIN)/python -m benchmarks.load "$(CORPORA)"
	$(BIN)/python -m benchmarks.commands

bench-outreach: corpora $(READY)
	$(BIN)/python -m benchmarks.outreach_speed "$(CORPORA)"
	$(BIN)/python -m benchmarks.feed_crowd

bench-faults: $(READY)
	$(BIN)/python -m benchmarks.reliability

bench-quality: corpora $(READY)
	$(BIN)/python -m benchmarks.quality "$(CORPORA)"
	$(BIN)/python -m benchmarks.papers "$(CORPORA)"

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
