INPUT  ?= examples
OUTPUT ?= out/$(basename $(notdir $(abspath $(firstword $(INPUT)))))
CONFIG ?= configs/default.toml
CORPUS ?=
LABELLED ?=
FUZZ_SECONDS ?= 600
PYTHON ?= python3

BIN := .venv/bin
CORES := $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
COMPILED := setup.py $(shell find batch -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: help run corpus wheel test test-interop lint bench fuzz train cross-validate clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-16s%s\n", $$1, $$2 }' Makefile

run: .venv/built ## Convert INPUT to OUTPUT with CONFIG, and show a few rows
	$(BIN)/htmlmill run $(INPUT) -o "$(OUTPUT)" --config "$(CONFIG)" $(if $(filter examples,$(INPUT)),--exclude _nights)
	@$(BIN)/python examples/preview.py "$(OUTPUT)"

corpus: .venv/built ## Take the examples' two nights from a crawl to a corpus, and list what changed
	rm -rf out/nights
	$(BIN)/htmlmill run examples/_nights/monday.warc -o out/nights/rows --quiet
	$(BIN)/htmlmill curate out/nights/rows -o out/nights/corpus/monday
	$(BIN)/htmlmill run examples/_nights/tuesday.warc -o out/nights/rows --quiet
	$(BIN)/htmlmill curate out/nights/rows -o out/nights/corpus/tuesday --dropped out/nights/dropped.parquet
	$(BIN)/htmlmill diff out/nights/corpus/monday out/nights/corpus/tuesday -o out/nights/changes.parquet
	@$(BIN)/python examples/preview.py out/nights/changes.parquet change page_key

wheel: build/wheel-tools ## Build a manylinux wheel in dist/, and try it with no compiler on PATH (Linux)
	rm -rf build/wheel
	$</bin/python -m build --outdir build/wheel/plain
	PATH="$(CURDIR)/$</bin:$$PATH" auditwheel repair --strip --wheel-dir build/wheel/repaired build/wheel/plain/*.whl
	$(PYTHON) -m venv build/wheel/user
	PATH= build/wheel/user/bin/pip install -q --only-binary :all: build/wheel/repaired/*.whl
	build/wheel/user/bin/python tests/try_wheel.py
	mkdir -p dist && cp build/wheel/repaired/*.whl build/wheel/plain/*.tar.gz dist/

# Many tests wait for a disk or a lease, so one process more than there are cores keeps those busy.
test: lint ## Lint, then run the tests
	$(BIN)/pytest -q -n $$(($(CORES) + 1)) --dist worksteal

test-interop: .venv/built .venv/extra-test .venv/extra-interop .venv/azurite ## Test with Spark, Ceph and Azurite (Linux)
	$(BIN)/python tests/isolation.py $(BIN)/pytest -q -rs tests/interop $(INTEROP_FLAGS)

lint: .venv/built .venv/extra-test ## Run ruff, mypy, import-linter and cython-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	@echo $(filter %.pyx %.pxd %.pxi,$(COMPILED)) | PATH="$(BIN):$$PATH" xargs -n 20 -P $(CORES) cython-lint

bench: .venv/built .venv/extra-bench ## Compare speed with other tools on CORPUS="A.parquet ..." and LARGE="..."; CHART=FILE.svg draws it
	@test -n "$(CORPUS)" || { echo "name a Parquet file of pages: make bench CORPUS=FILE.parquet" >&2; exit 2; }
	$(BIN)/python benchmarks/speed.py $(CORPUS) $(if $(LARGE),--large $(LARGE)) $(if $(ONLY),--only $(ONLY)) \
		$(if $(CHART),--chart $(CHART)) $(BENCH_FLAGS)

fuzz: .venv/built .venv/extra-test ## Fuzz the compiled code under AddressSanitizer and UBSan (GCC, Linux)
	CFLAGS="-O1 -g1 $(SANITIZE)" LDFLAGS="$(SANITIZE)" \
		$(BIN)/python setup.py -q build --build-lib build/fuzz --build-temp build/fuzz-objects
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:quarantine_size_mb=32 PYTHONMALLOC=malloc PYTHONPATH=build/fuzz \
		$(BIN)/python tests/fuzz.py --seconds $(FUZZ_SECONDS) --last-input build/fuzz/last-input.html

train: .venv/built .venv/extra-train ## Train the main-content model on LABELLED="A.parquet B.parquet"
	$(BIN)/python benchmarks/main_content/train.py $(LABELLED) --write batch/htmlmill/text/main/model.json

cross-validate: .venv/built .venv/extra-train ## Score that training on unseen hosts, or with LEAVE_OUT=source
	$(BIN)/python benchmarks/main_content/cross_validate.py $(LABELLED) $(if $(LEAVE_OUT),--leave-out $(LEAVE_OUT))

clean: ## Remove the environment, everything built and the examples' output
	rm -rf .venv build dist out/examples out/nights batch/*.egg-info .*_cache
	find batch tests benchmarks \( -name '*.so' -o -name __pycache__ \) -prune -exec rm -rf {} +

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml $(COMPILED) | $(BIN)/python
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q batch
	touch $@

build/wheel-tools:
	$(PYTHON) -m venv $@
	$@/bin/pip install -q auditwheel build patchelf || { rm -rf $@; exit 1; }

# Later versions need Node.js 22. Without npm, the tests that need Azurite say so and are skipped.
.venv/azurite: | $(BIN)/python
	if command -v npm >/dev/null; then npm install --silent --ignore-scripts --prefix $@ azurite@3.35.0; fi

# Only the extra's packages are installed, so that the extension is not compiled again.
.venv/extra-%: pyproject.toml | .venv/built
	$(BIN)/python -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	print(*project["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/pip install -q -r $@.txt
	touch $@
