# Each target makes the environment that it needs, with only Python 3.11+ and make.

PYTHON ?= $(shell for each in python3 python3.13 python3.12 python3.11 python; do \
	$$each -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$each && break; done)
VENV ?= .venv
BIN = $(VENV)/bin
BENCH = .venv-bench
UV = .venv-uv
# pip takes the pinned versions from a file of their own.
PRINT_PINS = import tomllib; \
	print(*tomllib.load(open("pyproject.toml", "rb"))["tool"]["uv"]["constraint-dependencies"], sep="\n")

# Arguments: the environment's folder, and what to install in it. One that uv made is kept, and given pip.
define install
@test -n "$(PYTHON)" || { echo "mlp-tui needs Python 3.11 or later: make PYTHON=/path/to/python" >&2; exit 1; }
@echo "Setting up $(1), which takes a minute the first time..." >&2
@$(1)/bin/python -m ensurepip >/dev/null 2>&1 || "$(PYTHON)" -m venv $(1)
@$(1)/bin/python -c '$(PRINT_PINS)' > $(1)/pins.txt
@$(1)/bin/python -m pip install --quiet --disable-pip-version-check -c $(1)/pins.txt $(2)
@touch $@
endef

.PHONY: run test check platforms uv bench reader digits recording
.NOTPARALLEL:

run: $(VENV)/.ready
	@$(BIN)/python -m mlp_tui $(ARGS)

test: $(VENV)/.ready-dev
	$(BIN)/python -m pytest -q --numprocesses auto $(ARGS)

check: $(VENV)/.ready-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

platforms: uv
	PATH="$(abspath $(UV))/bin:$$PATH" bash .ci/platforms $(ARGS)

uv: $(UV)/.ready

bench: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks $(ARGS)

reader digits: $(VENV)/.ready
	$(BIN)/python -m mlp_tui.rebuild $@

recording: $(VENV)/.ready-dev
	$(BIN)/python -m docs.record

$(VENV)/.ready: pyproject.toml
	$(call install,$(VENV),-e .)

$(VENV)/.ready-dev: pyproject.toml
	$(call install,$(VENV),-e '.[dev]')
	@touch $(VENV)/.ready

$(UV)/.ready: pyproject.toml
	$(call install,$(UV),uv)

# The frameworks that we are measured against stay out of the everyday environment.
$(BENCH)/.ready: pyproject.toml benchmarks/requirements.txt
	$(call install,$(BENCH),-e '.[sklearn]' -r benchmarks/requirements.txt)
