"""Finding, building and running sources, language by language."""

from __future__ import annotations

import importlib
from collections.abc import Mapping

from labgrader.languages.base import Language
from labgrader.languages.described import DescribedLanguage, bundled_languages
from labgrader.spec.languages import LanguageSpec

# Each is imported only when it is used: its package, and its name there.
_CODED = {
    "cpp": ("cpp", "LANGUAGE"),
    "python": ("python", "LANGUAGE"),
    "prolog": ("prolog", "LANGUAGE"),
    "c": ("cpp", "C"),
    "java": ("java", "LANGUAGE"),
}


def language_names(own: Mapping[str, object]) -> list[str]:
    return list(dict.fromkeys([*_CODED, *bundled_languages(), *own]))


def language_named(name: str, own: Mapping[str, LanguageSpec]) -> Language:
    """`own` are the languages that the lab describes itself."""
    if name in _CODED and name not in own:
        package, attribute = _CODED[name]
        language: Language = getattr(importlib.import_module(f"{__name__}.{package}"), attribute)
        return language
    return DescribedLanguage(name, own.get(name) or bundled_languages()[name])
