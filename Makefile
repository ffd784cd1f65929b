PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Without its bytecode kept, each of the many processes that the tests start compiles its libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test install bench desktops

demo: install
	$(BIN)/deskhand demo

install:
	scripts/system-packages run $(if $(WAYLAND_DISPLAY),wayland)
	$(MAKE) --no-print-directory $(VENV)/installed

# With two workers, numpy's own threads would only spin.
test:
	scripts/system-packages run test
	$(MAKE) --no-print-directory $(VENV)/installed-dev $(VENV)/temporal
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

bench:
	scripts/system-packages run test
	$(MAKE) --no-print-directory $(VENV)/installed-dev
	$(BIN)/python -m benchmarks

desktops:
	scripts/system-packages run test wayland desktops
	$(MAKE) --no-print-directory $(VENV)/installed-dev
	$(BIN)/pip install -q uv py-rattler
	$(BIN)/python -m benchmarks.desktops
	$(BIN)/python -m benchmarks.desktops.wayland_guards

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# The tests' Temporal server. Without micromamba, Temporal's SDK downloads it when they first need it.
$(VENV)/temporal: | $(BIN)/pip
	if command -v micromamba; then micromamba create -y -q -p $(abspath $@) -c conda-forge temporalio-cli; fi

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e ".$$($(PYTHON) parsers/deskhand_parsers/runtime/gpu_probe.py && echo '[gpu]')"
	touch $@

# Compiling all of torch beforehand would take longer than the tests spend importing it.
$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile -e '.[dev]'
	touch $@ $(VENV)/installed
