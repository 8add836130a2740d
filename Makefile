# make                replicate both papers; pass options as ARGS="--config mine.yaml --cores 1"
# make test           lint, check types, run the tests, and check the replication against the baseline
# make test-versions  the replication and the tests in four environments (needs micromamba):
#                       test-pinned, test-lowest  Python 3.11, with the pins or the lowest versions
#                       test-3.13, test-3.14      that Python, with the newest versions
# make test-newest    a short check against the newest versions that this Python can install
# make baseline       accept the replication's current values as the baseline
# make benchmark      print the tables of docs/performance.md; ARGS=exact_rule runs one part
# make clean          delete what the replication wrote here, and nothing else
# make lock           pin the dependencies again; ARGS=--upgrade takes the newest

PYTHON ?= python3
RUN := .venv/bin/python -m
BASELINE := tests/baseline.csv
# Named by content, so that new pins or a moved checkout rebuild .venv and a `touch` does not.
READY := .venv/ready-$(firstword $(shell { pwd -P; cat pyproject.toml requirements.txt; } | cksum))
# Each environment, and what its replication writes, is kept in a folder of this one.
ENVS ?= .versions
VERSIONS := pinned lowest 3.13 3.14
PYTEST := pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadgroup

.PHONY: replicate test test-versions test-newest $(VERSIONS:%=test-%) lint baseline benchmark lock clean
.PHONY: check-code check-results

replicate: $(READY)
	@exec $(RUN) misclass.cli.main replicate $(ARGS)

# Idle BLAS threads would spin on the other workers' cores. The bytecode spares each process that
# follows a compilation, should PYTHONDONTWRITEBYTECODE be set.
test: export OPENBLAS_NUM_THREADS := 1
test: $(READY)
	$(RUN) compileall -q src
	@$(MAKE) --no-print-directory --jobs 2 lint replicate ARGS=
	@$(MAKE) --no-print-directory --jobs 2 check-code check-results

check-code: $(READY)
	$(RUN) $(PYTEST)

check-results: $(READY)
	$(RUN) misclass.replication.baseline check $(BASELINE)
	MISCLASS_REPORTS=reports $(RUN) pytest --quiet tests/report -k "test_documents or first_screen"

# One at a time, and on to the next after a failure.
test-versions:
	@$(MAKE) --jobs 1 --keep-going $(VERSIONS:%=test-%)

$(VERSIONS:%=test-%): test-%: env-%
	$(ENVS)/$*/env/bin/python -m misclass.cli.main replicate --out $(ENVS)/$*/out
	$(ENVS)/$*/env/bin/python -m $(PYTEST)

# The test of the documents runs a small replication of every study.
test-newest: env-newest
	$(ENVS)/newest/env/bin/python -m $(PYTEST) \
		tests/report/test_documents.py tests/mixture tests/error tests/cli

env-%: $(READY)
	.venv/bin/python scripts/make_env.py $* $(ENVS)/$*/env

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
		--python-version 3.11 --no-header --no-annotate --output-file requirements.txt $(ARGS)

clean: $(READY)
	$(RUN) misclass.replication.ownership

$(READY):
	@$(PYTHON) scripts/make_venv.py
	@touch $@
