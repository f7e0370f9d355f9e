"""A lab from a Kattis problem package, or from a plain folder of .in and .ans files."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from labgrader.authoring.importing.draft import Draft, Hints, language_of, name_for
from labgrader.authoring.importing.project import Project
from labgrader.authoring.yaml_text import inline
from labgrader.errors import InputError
from labgrader.languages import language_named, language_names
from labgrader.spec.cases import ANSWER_SUFFIXES
from labgrader.spec.nodes import MapNode, Problems, SpecError, listed_nodes, parse_yaml

_RIGHT = ("accepted",)
_WRONG = ("wrong_answer", "time_limit_exceeded", "run_time_error", "rejected")
_RULES = {"case_sensitive": "case_sensitive", "space_change_sensitive": "space_sensitive"}
_FLAG_KEYS = ("validator_flags", "output_validator_flags", "output_validator_args")


def from_kattis(project: Project, hints: Hints) -> Draft:
    """A check for the samples, and a hidden one for each group of secret cases."""
    problem = _settings(project, "problem.yaml")
    if "problem.yaml" not in project.files:
        project = replace(project, files={f"data/{n}": file for n, file in project.files.items()})
    kinds = f"{problem.get('type', '')} {problem.get('validation', '')}"
    if kind := re.search("interactive|multi-pass|submit-answer", kinds):
        raise InputError(
            f"{project.root / 'problem.yaml'}: {kind[0]} problems cannot be made into cases. "
            "A dialogue is judged by rules: see docs/dialogues.md."
        )
    title = problem.get("name", "")
    title = title.get("en", next(iter(title.values()), "")) if isinstance(title, dict) else title
    draft = Draft(str(title))
    validator = _validator(draft, project, "custom" in kinds)
    checks: dict[str, Any] = {}
    for folder, inputs in _groups(project).items():
        _copy_cases(draft, project, inputs)
        settings = [problem, *_group_settings(project, folder)]
        name = PurePosixPath(folder).name
        check = checks[name_for("cases" if name == "data" else name, checks)] = {}
        check["cases"] = f"{folder}/*.in" if _is_flat(folder, inputs) else folder
        check |= _comparison(draft, settings) | validator
        scores = (
            str(s[key]) for s in settings for key in ("accept_score", "max_score") if key in s
        )
        score = next((s for s in reversed(list(scores)) if re.fullmatch(r"\d+(\.\d+)?", s)), "1")
        check["points"] = "0" if folder == "data/sample" and len(_groups(project)) > 1 else score
        check |= {"hidden": "yes"} if folder.startswith("data/secret") else {}
    if not checks:
        raise InputError(f"{project.root}: there are no .in files in data/sample or data/secret.")
    task = {**_sources(hints), **_limits(project, problem), "checks": checks}
    is_generic = project.root.name.lower() in ("test", "tests", "data", "cases")
    draft.tasks[name_for(project.root.parent.name if is_generic else project.root.name)] = task
    _add_submissions(draft, project, hints)
    return draft


def _settings(project: Project, name: str) -> dict[str, Any]:
    if name not in project.files:
        return {}
    problems: Problems = []
    node = parse_yaml(project.text(name), project.root / name, problems)
    if problems:
        raise SpecError(problems)
    return node if isinstance(node, MapNode) else {}


def _groups(project: Project) -> dict[str, list[str]]:
    """The inputs of each check, by its folder."""
    groups: dict[str, list[str]] = {}
    is_package = "problem.yaml" in project.files
    for name in (name for name in project.files if name.endswith(".in")):
        steps = PurePosixPath(name).parent.parts
        if not is_package:
            groups.setdefault(str(PurePosixPath(name).parent), []).append(name)
        elif steps[:2] in (("data", "sample"), ("data", "secret")):
            groups.setdefault("/".join(steps[: 3 if steps[1] == "secret" else 2]), []).append(name)
    return groups


def _is_flat(folder: str, inputs: list[str]) -> bool:
    return all(str(PurePosixPath(name).parent) == folder for name in inputs)


def _copy_cases(draft: Draft, project: Project, inputs: list[str]) -> None:
    for name in inputs:
        answers = (name.removesuffix(".in") + suffix for suffix in ANSWER_SUFFIXES)
        if (answer := next((each for each in answers if each in project.files), None)) is None:
            raise InputError(f"{project.root / name} has no answer: no .ans or .out file beside it")
        draft.files |= {name: project.read(name), answer: project.read(answer)}


def _group_settings(project: Project, folder: str) -> list[dict[str, Any]]:
    """Those of each folder down to the group's own."""
    folders = [*reversed(PurePosixPath(folder).parents), PurePosixPath(folder)]
    names = ("testdata.yaml", "test_group.yaml")
    return [_settings(project, str(each / name)) for each in folders for name in names]


def _comparison(draft: Draft, settings: list[dict[str, Any]]) -> dict[str, Any]:
    given = (each for one in settings for key in _FLAG_KEYS for each in listed_nodes(one.get(key)))
    words = iter(" ".join(map(str, given)).split())
    rules: list[str] = []
    margins: dict[str, str] = {}
    for word in words:
        if found := re.fullmatch(r"float_(?:(absolute|relative)_)?tolerance", word):
            margins |= dict.fromkeys(
                [found[1]] if found[1] else ["absolute", "relative"], next(words, "")
            )
        elif word in _RULES:
            rules.append(_RULES[word])
        else:
            draft.notes.append(f"The validator's flag `{word}` is left out.")
    same = len(margins) == 2 and margins["absolute"] == margins["relative"]
    said = {"tolerance": margins["absolute"] if same else margins, "compare": rules}
    return {key: inline(value) for key, value in said.items() if value}


def _validator(draft: Draft, project: Project, is_custom: bool) -> dict[str, str]:
    """An older package says that it has one. A newer one just has the folder."""
    names = project.below("output_validator") or project.below("output_validators") * is_custom
    if not names:
        return {}
    draft.files |= {f"validator/{PurePosixPath(name).name}": project.read(name) for name in names}
    return {"validator": "validator"}


def _sources(hints: Hints) -> dict[str, Any]:
    language = hints.language or (hints.source and language_of(hints.source))
    languages = [language] if language else language_names({})
    suffixes = (suffix for name in languages for suffix in language_named(name, {}).suffixes)
    patterns = [
        f"*{suffix}" for suffix in dict.fromkeys(suffixes) if suffix[:2] != ".h" or suffix == ".hs"
    ]
    return {"language": language or inline(languages), "source": hints.source or inline(patterns)}


def _limits(project: Project, problem: dict[str, Any]) -> dict[str, Any]:
    given = problem.get("limits")
    given = given if isinstance(given, dict) else {}
    kept = project.text(".timelimit").strip() if ".timelimit" in project.files else None
    limits = {"cpu": given.get("time_limit", kept), "memory": given.get("memory")}
    limits = {key: value for key, value in limits.items() if value}
    return {"limits": inline(limits)} if limits else {}


def _add_submissions(draft: Draft, project: Project, hints: Hints) -> None:
    """The package's submissions in a language of the lab's become its sample class."""
    programs: dict[tuple[str, ...], dict[str, bytes]] = {}
    for name in project.below("submissions"):
        steps = PurePosixPath(name).parts[1:]
        if len(steps) > 1 and steps[0] in (*_RIGHT, *_WRONG):
            programs.setdefault(steps[:2], {})["/".join(steps[2:] or steps[1:])] = project.read(
                name
            )
    for (verdict, name), files in programs.items():
        is_python_2 = any(re.match(rb"#!.*python2", content) for content in files.values())
        languages = {language_of(file) for file in files} - {None}
        if languages and not is_python_2 and hints.language in (None, *languages):
            sample = name_for(f"{verdict} {name}", draft.samples)
            draft.samples[sample] = verdict in _RIGHT
            draft.files |= {f"submissions/{sample}/{file}": data for file, data in files.items()}
