PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint proto bench bench-training browser

demo: browser
	$(BIN)/siteweaver demo

test: .venv/.test .venv/.train browser
	$(BIN)/pytest

lint: .venv/.lint .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	scripts/generate-proto --check

proto: .venv/.lint
	scripts/generate-proto

bench: browser
	$(BIN)/python benchmarks/step.py

bench-training: .venv/.train .venv/.bench demo
	$(BIN)/python benchmarks/training.py runs/demo

browser: .venv/.base
	@scripts/get-chromium

.venv/.base: pyproject.toml constraints.txt
	@PYTHON="$(PYTHON)" scripts/create-venv
	$(INSTALL) --editable .
	@touch $@

.venv/.test .venv/.lint .venv/.train .venv/.bench: .venv/.%: .venv/.base
	$(INSTALL) --editable ".[$*]"
	@touch $@
