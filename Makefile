PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint proto bench browser

demo: browser
	$(BIN)/siteweaver demo

test: .venv/.test browser
	$(BIN)/pytest

lint: .venv/.lint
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

browser: .venv/.base
	@scripts/get-chromium

.venv/.base: pyproject.toml constraints.txt
	@PYTHON="$(PYTHON)" scripts/create-venv
	$(INSTALL) --editable .
	@touch $@

.venv/.test .venv/.lint: .venv/.%: .venv/.base
	$(INSTALL) --editable ".[$*]"
	@touch $@
