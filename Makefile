# Each target makes the environment that it needs, with only Python 3.11+ and make.

PYTHON ?= $(shell for each in python3 python3.13 python3.12 python3.11 python; do \
	$$each -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$each && break; done)
VENV ?= .venv
BIN = $(VENV)/bin
BENCH = .venv-bench
PINS = pyproject.toml constraints.txt

# Arguments: the environment's folder, and what to install in it.
define install
@test -n "$(PYTHON)" || { echo "mlp-tui needs Python 3.11 or later: make PYTHON=/path/to/python" >&2; exit 1; }
@echo "Setting up $(1), which takes a minute the first time..." >&2
@$(1)/bin/python -m pip --version >/dev/null 2>&1 || "$(PYTHON)" -m venv $(1)
@$(1)/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt $(2)
@touch $@
endef

.PHONY: run test check bench reader digits recording
.NOTPARALLEL:

run: $(VENV)/.ready
	@$(BIN)/python -m mlp_tui $(ARGS)

test: $(VENV)/.ready-dev
	$(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 $(ARGS)

check: $(VENV)/.ready-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks $(ARGS)

reader digits: $(VENV)/.ready
	$(BIN)/python -m mlp_tui.rebuild $@

recording: $(VENV)/.ready-dev
	$(BIN)/python -m docs.record

$(VENV)/.ready: $(PINS)
	$(call install,$(VENV),-e .)

$(VENV)/.ready-dev: $(PINS)
	$(call install,$(VENV),-e '.[dev]')
	@touch $(VENV)/.ready

# The frameworks that we are measured against stay out of the everyday environment.
$(BENCH)/.ready: $(PINS) benchmarks/requirements.txt
	$(call install,$(BENCH),-e '.[sklearn]' -r benchmarks/requirements.txt)
