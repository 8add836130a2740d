# make                replicate both papers; pass options as ARGS="--config mine.yaml --cores 1"
# make test           lint, check types, run the tests, and check the replication against the baseline
# make test-newest    a short check against the newest versions of the dependencies
# make baseline       accept the replication's current values as the baseline
# make benchmark      print the tables of docs/performance.md; ARGS=exact_rule runs one part
# make clean          delete what the replication wrote here, and nothing else
# make lock           pin the dependencies again; ARGS=--upgrade takes the newest

PYTHON ?= python3
RUN := .venv/bin/python -m
BASELINE := tests/baseline.csv
# Named by content, so that new pins or a moved checkout rebuild .venv and a `touch` does not.
READY := .venv/ready-$(firstword $(shell { pwd -P; cat pyproject.toml requirements.txt; } | cksum))
NEWEST := .venv/newest
PYTEST := pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadgroup

.PHONY: replicate test check-code check-results test-newest lint baseline benchmark lock clean

replicate: $(READY)
	@exec $(RUN) misclass.cli.main replicate $(ARGS)

# Idle BLAS threads would spin on the other workers' cores. The bytecode spares each process that
# follows a compilation, should PYTHONDONTWRITEBYTECODE be set.
test: export OPENBLAS_NUM_THREADS := 1
test: $(READY)
	$(RUN) compileall -q src
	@$(MAKE) --no-print-directory --jobs 3 lint check-code check-results ARGS=

check-code: $(READY)
	$(RUN) $(PYTEST)

check-results: replicate
	$(RUN) misclass.replication.baseline check $(BASELINE)
	MISCLASS_REPORTS=reports $(RUN) pytest --quiet tests/report -k "test_documents or first_screen"

# The test of the documents runs a small replication of every study.
test-newest: $(READY)
	$(RUN) uv venv --quiet --allow-existing --python .venv/bin/python $(NEWEST)
	$(RUN) uv pip install --quiet --python $(NEWEST) --compile-bytecode --upgrade \
		--group dev --editable ".[sklearn]"
	$(NEWEST)/bin/python -m $(PYTEST) \
		tests/report/test_documents.py tests/mixture tests/error tests/cli

lint: $(READY)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

baseline: $(READY)
	$(RUN) misclass.cli.main replicate
	$(RUN) misclass.replication.baseline renew $(BASELINE)

benchmark: $(READY)
	$(RUN) uv pip install --quiet --python .venv --constraints requirements.txt --group benchmark
	.venv/bin/python benchmarks/run.py $(ARGS)

lock: $(READY)
	$(RUN) uv pip compile pyproject.toml --extra sklearn --group dev --universal --quiet \
		--no-header --no-annotate --output-file requirements.txt $(ARGS)

clean: $(READY)
	$(RUN) misclass.replication.ownership

$(READY):
	@$(PYTHON) scripts/make_venv.py
	@touch $@
