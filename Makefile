BIN = .venv/bin
EXTRAS = dev
# These tell a limit on CPU time from one by the clock, so they need the cores to themselves.
ALONE = tests/sandbox/test_limits.py

.PHONY: run test bench filters

run: .venv/.installed
	$(BIN)/wmr serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
ifdef ARGS
	$(BIN)/pytest $(ARGS)
else
	$(BIN)/pytest $(ALONE)
	$(BIN)/pytest --numprocesses=3 --ignore=$(ALONE)
endif

bench: .venv/.installed-dev
	$(BIN)/python -m bench $(ARGS)

filters: .venv/.installed-dev
	$(BIN)/python tools/seccomp_policy.py

.venv/.installed: pyproject.toml constraints.txt
	@sh tools/install.sh
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt
	@sh tools/install.sh '[$(EXTRAS)]'
	@touch $@ .venv/.installed
