"""Jinja, set up so that every value is escaped, and the filters that draw code and input."""

from __future__ import annotations

import base64
import hashlib
import re
import shlex
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from labgrader.reports import evidence
from labgrader.reports.overview import lateness, number
from labgrader.reports.syntax import styled_lines
from labgrader.text import clip, name_character, plural

_TEMPLATES = Path(__file__).with_name("templates")
_INVISIBLE = re.compile(r"([^\S\n]|[\u200b-\u200f\u2060\ufeff])")


@cache
def environment(*more: Path) -> Environment:
    """For the report's templates, and those in the folders `more`."""
    loader = FileSystemLoader([_TEMPLATES, *more])
    engine = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )

    @cache
    def asset(name: str) -> Markup:
        return Markup(loader.get_source(engine, name)[0])

    def asset_hash(name: str) -> str:
        """For the content security policy, which lets only our own scripts run."""
        return "sha256-" + base64.b64encode(hashlib.sha256(asset(name).encode()).digest()).decode()

    engine.filters.update(
        clip=clip, highlighted=highlighted, lateness=lateness, number=number, plural=plural
    )
    engine.filters.update(prose=prose, typed=typed, shell=shlex.quote, points=evidence.points)
    engine.globals.update(asset=asset, asset_hash=asset_hash, shown=evidence)
    engine.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return engine


def highlighted(text: str, path: str) -> list[Markup]:
    """The lines of a source file, each as whole HTML."""
    return [
        Markup("".join(f'<i class="{s}">{escape(t)}</i>' if s else escape(t) for s, t in line))
        for line in styled_lines(text, path)
    ]


def prose(text: str) -> Markup:
    """A message, with what stands in backticks set as code."""
    parts = enumerate(re.split(r"`([^`\n]+)`", text))
    return Markup("").join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in parts)


def typed(text: str) -> Markup:
    """Input with a mark on every space, which is still a space when copied."""
    return Markup("").join(
        _blank(part) if index % 2 else part for index, part in enumerate(_INVISIBLE.split(text))
    )


def _blank(character: str) -> Markup:
    if character == " ":
        return Markup('<span class="space"> </span>')
    name = "tab" if character == "\t" else name_character(character)
    return Markup('<span class="odd" data-name="{}">{}</span>').format(name, character)
