PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo test lint bench chaos stack stack-down

setup: $(READY)

$(READY): pyproject.toml setup.py constraints.txt $(wildcard pipeline/agentweir/patterns/native/*)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[embedded,dev]'
	@touch $@

demo: setup
	@$(BIN)/python examples/demo.py

test: setup
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A missed target fails the command, but only after everything has been measured.
bench: setup
	@$(BIN)/python -m benchmarks $(BENCH); matcher=$$?; \
	$(if $(filter --only%,$(BENCH)),true,$(BIN)/python -m benchmarks.pipeline $(if $(filter --write-docs,$(BENCH)),--write)) \
	&& exit $$matcher

chaos: setup
	@$(BIN)/python -m ops.chaos $(CHAOS)

stack: setup
	@$(BIN)/python -m ops.stack up

stack-down: setup
	@$(BIN)/python -m ops.stack down
