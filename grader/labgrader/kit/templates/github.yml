name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # a task may be on a branch of its own
          persist-credentials: false
{% raw %}
      - name: Name the set-up
        id: name
        run: echo "key=labgrader-$(python3 -V | tr -d ' ')-${{ hashFiles('.labgrader/**') }}" >>"$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v4
        id: restore
        with:
          key: ${{ steps.name.outputs.key }}
          path: |
            .venv
            ~/.cache/labgrader
{% endraw %}
      - name: Set up the grader
        run: |
          {{ setup | shell }}
{% if tasks.values() | selectattr("requires") | list %}
          .venv/bin/labgrader doctor .labgrader/lab || true # it installs the lab's packages
{% endif %}
{% raw %}
      # Saved before the check, since a job that fails saves nothing at its end.
      - uses: actions/cache/save@v4
        if: steps.restore.outputs.cache-hit != 'true'
        with:
          key: ${{ steps.name.outputs.key }}
          path: |
            .venv
            ~/.cache/labgrader
{% endraw %}
      - name: Check the work
        run: .venv/bin/labgrader check .labgrader/lab .
