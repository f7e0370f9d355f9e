"""Finding, building and running sources, language by language."""

from __future__ import annotations

import importlib
from collections.abc import Mapping

from labgrader.languages.base import Language
from labgrader.languages.described import DescribedLanguage, bundled_languages
from labgrader.spec.languages import LanguageSpec

_CODED = ("cpp", "python", "prolog")


def language_names(own: Mapping[str, object]) -> list[str]:
    return [*_CODED, *bundled_languages(), *own]


def language_named(name: str, own: Mapping[str, LanguageSpec]) -> Language:
    """`own` are the languages that the lab describes itself."""
    if name in _CODED and name not in own:
        language: Language = importlib.import_module(f"{__name__}.{name}").LANGUAGE
        return language
    return DescribedLanguage(own.get(name) or bundled_languages()[name])
