BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

SERVERS := nats-server minio
DEPLOY_TOOLS := etcd kube-apiserver kubectl kustomize docker-compose
KIT := src/siteweaver/formats/playwright_kit
CONSUMERS := trl llamafactory webarena atif

.PHONY: demo cluster check-images test test-consumers lint proto bench bench-training browser

demo: browser
	$(BIN)/siteweaver demo

cluster: browser
	@scripts/get-programs $(SERVERS)
	$(BIN)/siteweaver cluster

test: .venv/.test .venv/.train browser
	@scripts/get-programs $(SERVERS) $(DEPLOY_TOOLS) || echo "The tests that need those programs will be skipped."
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses=auto

test-consumers: demo $(CONSUMERS:%=.venv/consumers/%/.ready)
	for name in $(CONSUMERS); do \
		SITEWEAVER_TEST_RUN=runs/demo .venv/consumers/$$name/bin/python -m pytest \
			tests/consumers/test_$$name.py || exit; \
	done

.venv/consumers/%/.ready: tests/consumers/requirements/%.txt .venv/.test .venv/.train
	scripts/create-consumer-env $(BIN)/python $* $(@D)
	@touch $@

lint: .venv/.lint .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	MYPYPATH=$(KIT):src/siteweaver/pages $(BIN)/mypy --config-file= --strict --explicit-package-bases \
		--cache-dir=.mypy_cache/kit $(KIT)
	$(BIN)/lint-imports
	$(BIN)/buf lint
	scripts/generate-proto --check

check-images: .venv/.test
	@scripts/get-programs $(SERVERS) docker-compose
	@scripts/apt-install debootstrap iproute2 procps
	$(BIN)/python scripts/check_images.py

proto: .venv/.lint
	scripts/generate-proto

bench: .venv/.test browser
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
