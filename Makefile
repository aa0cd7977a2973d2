PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

# Muster reads agents' logs and edits their settings, so nothing started here sees the real home.
SCRATCH = scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	env -i HOME="$$scratch" PATH="$(BIN):$$PATH" LANG="$${LANG:-C.UTF-8}" MUSTER_NOTIFY=off \
	TERM="$$TERM" COLORTERM="$$COLORTERM" $${NO_COLOR:+NO_COLOR=1} $$(env | grep ^MUSTER_TEST_)

.PHONY: run test check wheel wheels wine bench docs

run: .venv/run
	@$(SCRATCH) muster demo

test: .venv/dev
	@$(SCRATCH) pytest -q -n auto $(ARGS)

check: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

wheel: .venv/dev
	PYTHON="$(BIN)/python" sh .ci/wheel

wheels: .venv/dev
	$(BIN)/python .ci/wheels.py $(ARGS)

wine: .venv/dev
	PYTHON="$(BIN)/python" sh .ci/wine $(ARGS)

bench: .venv/dev
	@$(BIN)/python benchmarks/run.py $(ARGS)

docs: .venv/dev
	@$(SCRATCH) python docs/generate.py

.venv/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Muster needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml | .venv/bin/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/dev: pyproject.toml | .venv/bin/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/run
