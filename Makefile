PYTHON ?= python3
BIN := .venv/bin
DEMO := --db results/demo.db

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/vendsim run --scenario vb1-year --seeds 5 --name demo $(DEMO) \
		--agent derailing --agent oracle --agent steady --agent random --agent idle
	$(BIN)/vendsim plot --experiment demo --out results/demo.png $(DEMO)
	$(BIN)/vendsim hindsight 1 $(DEMO) >/dev/null
	$(BIN)/vendsim run --scenario longhaul --agent diligent --seeds 3 --name demo-memory $(DEMO) \
		--set agent.forget_every=0 --set agent.forget_every=30 --set agent.forget_every=7
	$(BIN)/vendsim plot --experiment demo-memory --kind retention --out results/demo-retention.png $(DEMO)
	$(BIN)/vendsim report --all --out results/demo $(DEMO)

test: .venv/.installed-dev
	$(BIN)/pytest -q -n 2

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "vendsim needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(PIP_FLAGS) -e ".[dev,postgres,cluster,parquet,tasks,gym,mcp,inspect]"
	@touch $@
