# `make check` sets up the grader and checks your work. README.md tells more.
LABGRADER := .venv/bin/labgrader
CHECK_WORK := $(LABGRADER) check .labgrader/lab . $(addprefix --task=,$(TASK))

.PHONY: check watch coverage replay doctor setup

check: setup
	@$(CHECK_WORK)

watch: setup
	@$(CHECK_WORK) --watch

coverage: setup
	@$(CHECK_WORK) --coverage

replay: setup
	@$(LABGRADER) replay "$(FILE)" "$(CHECK)" --lab .labgrader/lab --on .

doctor: setup
	@$(LABGRADER) doctor .labgrader/lab

setup:
	@{{ setup | shell | replace("$", "$$") }}
