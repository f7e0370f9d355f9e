"""Lists all that users' programs and labs may rely on, a line for each thing.

At a release: `python -m tests.released.surface > tests/released/surface.txt`.
"""

import ast
import inspect
import tempfile
import textwrap
from pathlib import Path

import click
from pydantic import BaseModel, TypeAdapter

from labgrader import api
from labgrader.cli import main
from labgrader.grading.lab import load_lab
from labgrader.languages.base import Bundle
from labgrader.languages.python.program import PythonProgram
from labgrader.spec.models import LabSpec
from labgrader.spec.reading import bundled_labs

JUDGE_SETS = ("generic", "automaton", "crossword", "grids", "hangman", "sorting", "wordchain")
BUILT_BY_USERS = ("Fail", "Limits", "Review", "Skip", "TooSlow", "Unusable", "prolog.Compound")
# Not named in the API, but returned by it.
RETURNED = {"Program.bundle": Bundle, "python_of()": PythonProgram}


def _parameters(name, function):
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_name = parameter.kind is parameter.KEYWORD_ONLY
        place = f"{name}({'*' if by_name else at}: {parameter.name}"
        yield f"{place})"
        if parameter.default is not parameter.empty:
            yield f"{place} is optional)"


def _members(kind):
    for base in kind.__mro__:
        if base.__module__.startswith("labgrader"):
            yield from (*vars(base), *vars(base).get("__annotations__", ()))
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
                match node:
                    case ast.Attribute(ast.Name("self"), name, ast.Store()):
                        yield name


def _api(name, thing):
    yield name
    if inspect.ismodule(thing):
        for member in thing.__all__:
            yield from _api(f"{name}.{member}", getattr(thing, member))
    elif inspect.isfunction(thing):
        yield from _parameters(name, thing)
    elif inspect.isclass(thing):
        if name in BUILT_BY_USERS:
            yield from _parameters(name, thing)
        for member in _members(thing):
            if not member.startswith("_") and not hasattr(BaseModel, member):
                yield f"{name}.{member}"
                if inspect.isfunction(method := getattr(thing, member, None)):
                    yield from _parameters(f"{name}.{member}", method)


def _commands():
    context = click.Context(main)
    for name in main.list_commands(context):
        yield name
        parameters = main.get_command(context, name).params
        for at, parameter in enumerate(parameters):
            is_flag = isinstance(parameter, click.Option)
            for flag in parameter.opts if is_flag else [f"argument {at + 1}"]:
                yield f"{name} {flag}"
                yield from (f"{name} {flag} {c}" for c in getattr(parameter.type, "choices", ()))


def _keys(path, node, shared, within=()):
    if "$ref" in node and node["$ref"] not in within:
        model = shared[node["$ref"].rpartition("/")[2]]
        yield from _keys(path, model, shared, (*within, node["$ref"]))
    yield from (f"{path}: {value}" for value in node.get("enum", ()))
    for key, inner in node.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _keys(f"{path}.{key}", inner, shared, within)
    for inner in (*node.get("anyOf", ()), node.get("items"), node.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from _keys(path, inner, shared, within)


def _settings(name, adapter):
    schema = adapter.json_schema()
    return [name, *_keys(name, schema, schema.get("$defs", {}))]


def _judges_of(judge_set):
    with tempfile.TemporaryDirectory() as folder:
        task = "{language: c, source: a.c, checks: {a: {expect: builds}}}"
        Path(folder, "lab.yaml").write_text(f"judges: {judge_set}\ntasks: {{a: {task}}}")
        return load_lab(Path(folder)).judges


def surface():
    named = {name: getattr(api, name) for name in api.__all__} | RETURNED
    lines = {f"api {line}" for name, thing in named.items() for line in _api(name, thing)}
    lines |= {f"command {line}" for line in _commands()}
    lines |= {f"key {line}" for line in _settings("lab", TypeAdapter(LabSpec))}
    generic = _judges_of("generic")
    for judge_set in JUDGE_SETS:
        for name, judge in _judges_of(judge_set).items():
            if judge_set == "generic" or name not in generic:
                lines |= {f"judge {judge_set} {line}" for line in _settings(name, judge.settings)}
    for lab in bundled_labs():
        for name, task in load_lab(lab).tasks.items():
            lines |= {f"check {lab} {name}/{check}" for check in task.checks}
    return lines


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
