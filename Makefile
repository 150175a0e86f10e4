BIN = .venv/bin

.PHONY: run test bench filters

run: .venv/.installed
	$(BIN)/wmr serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses=3 $(ARGS)

bench: .venv/.installed-dev
	$(BIN)/python -m bench $(ARGS)

filters: .venv/.installed-dev
	$(BIN)/python tools/seccomp_policy.py

.venv/.installed: pyproject.toml constraints.txt
	@sh tools/install.sh
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt
	@sh tools/install.sh '[dev]'
	@touch $@ .venv/.installed
