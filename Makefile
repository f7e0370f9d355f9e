# Every target does the set-up that it needs, and leaves the command in .venv/bin/labgrader.
LABS := wordgames seminar crossword
TOOLS := g++ swipl bwrap
TEST_TOOLS := git perl javac valgrind junit5 doctest-dev catch2 chromium actionlint
LONG_TEST_TOOLS := ghc clang++
SETUP := sh grader/labgrader/kit/templates/setup.sh
BIN := .venv/bin

# Paths reach the shell by the environment, so that any character may stand in them.
LAB ?= wordgames
override LAB := $(value LAB)
override SUBMISSION := $(value SUBMISSION)
export LAB SUBMISSION

# Runs a command for each $$lab, and fails at the end if it failed for any.
for_each_lab = status=0; for lab in $(LABS); do $(1) || status=$$?; done; exit $$status

.PHONY: grade check test test-long lint verify bench setup setup-grading setup-dev clean
.NOTPARALLEL:

grade: setup-grading
	@$(call for_each_lab,$(BIN)/labgrader grade $$lab submissions/$$lab --out out/$$lab)

check: setup-grading
	@model="reference/$$LAB"; [ -d "$$model" ] || model="$$LAB/reference"; \
	case "$$SUBMISSION" in "~/"*) SUBMISSION="$$HOME/$${SUBMISSION#??}";; esac; \
	$(BIN)/labgrader check -- "$$LAB" "$${SUBMISSION:-$$model}"

# The tests start the command hundreds of times, and Python may be told to write no bytecode.
test: setup
	@$(BIN)/python -m compileall -q grader
	$(BIN)/pytest -n auto

test-long: setup
	@$(SETUP) '.[dev]' $(LONG_TEST_TOOLS)
	$(BIN)/pytest -m long
	@$(call for_each_lab,$(BIN)/labgrader verify $$lab --mutants)

lint: setup-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

verify: setup-grading
	@$(call for_each_lab,$(BIN)/labgrader verify $$lab)

bench: setup-dev setup-grading
	$(BIN)/python -m benchmarks

setup:
	@$(SETUP) '.[dev]' $(TOOLS) $(TEST_TOOLS)

setup-grading:
	@$(SETUP) . $(TOOLS)

setup-dev:
	@$(SETUP) '.[dev]'

clean:
	rm -rf .venv out dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -type d -prune -exec rm -rf {} +
