# Needs only Python 3.11 or later, make and a C compiler. Everything is installed into .venv.

PYTHON ?= python3
BIN := .venv/bin
CORE := setup.py $(shell find pgsim/core -name '*.pyx' -o -name '*.pxd' -o -name '*.pxi')
HEADERS := $(shell find pgsim/core -name '*.h')

.NOTPARALLEL:
.PHONY: core study test lint lab findings sanitize clean

study: .venv/has-base core
	$(BIN)/pgsim run studies/token.toml --overwrite

test: .venv/has-dev core
	$(BIN)/pytest -n auto

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(filter-out setup.py,$(CORE))
	$(BIN)/mypy

lab: .venv/has-lab core
	$(BIN)/jupyter lab notebooks

# Plays whatever results/ lacks, then writes the findings, the strategy guide and the notebooks' outputs.
findings: .venv/has-dev core
	$(BIN)/python -m tools.findings
	$(BIN)/python -m tools.findings.notebooks

# The property tests, on a copy of the package that is built with address and bounds sanitizers.
# That copy is hardly optimised, so it must also play the very games that the real build plays.
SANITIZED = PYTHONPATH=$(CURDIR)/build/sanitize PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)"
SIGNATURE = $(BIN)/pgsim bench --games 2000 | tail -1; $(BIN)/pgsim bench --games 2000 --strategy robot | tail -1

sanitize: .venv/has-dev core
	PGSIM_SANITIZE=1 $(BIN)/python setup.py -q build --force --build-lib build/sanitize --build-temp build/sanitize-objects
	test "$$($(SIGNATURE))" = "$$(export $(SANITIZED); $(SIGNATURE))"
	$(SANITIZED) $(BIN)/pytest -m property -s

clean:
	rm -rf .venv build pgsim.egg-info pgsim/core/*.so

# A second make, so that it sees whether installing has just built the core.
core:
	@$(MAKE) -s .venv/built

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Installing builds the core as well.
.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q "setuptools>=77" "Cython>=3.1" -e ".$(if $(filter base,$*),,[$*])"
	@touch $@ .venv/built

.venv/built: $(CORE) $(HEADERS)
	$(BIN)/python setup.py -q build_ext --inplace --force
	@touch $@
