"""Declaring a judge."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, overload

from pydantic import TypeAdapter

from labgrader.spec.base import Spec
from labgrader.trials.trial import Trial

JudgeFunction = Callable[[Trial], None] | Callable[[Trial, Any], None]


class NoSettings(Spec):
    pass


@dataclass(frozen=True)
class Judge:
    function: Callable[..., None]
    uses_model: bool = False
    replaces: bool = False
    reads_other_checks: bool = False  # what the task's other checks ask of it can move a verdict

    @cached_property
    def _parameter(self) -> str | None:
        return next(iter(list(inspect.signature(self.function).parameters)[1:]), None)

    @cached_property
    def settings(self) -> TypeAdapter[Any]:
        """The reader of what the spec says under the judge's name."""
        if self._parameter is None:
            return TypeAdapter(NoSettings)
        hints = typing.get_type_hints(self.function, include_extras=True)
        return TypeAdapter(hints.get(self._parameter, Any))

    def __call__(self, trial: Trial, settings: object = None) -> None:
        self.function(trial, *([settings] if self._parameter else []))


@overload
def judge(function: JudgeFunction) -> Judge: ...


@overload
def judge(
    *, uses_model: bool = False, replaces: bool = False
) -> Callable[[JudgeFunction], Judge]: ...


def judge(
    function: JudgeFunction | None = None, *, uses_model: bool = False, replaces: bool = False
) -> Judge | Callable[[JudgeFunction], Judge]:
    """The function as a judge, which a spec uses by its name under `expect`.

    The annotation of its second parameter, if it has one, says what the spec may put there.
    `uses_model`: it runs the model solution. `replaces`: it is meant to take the place of a
    generic judge, or one of an extended lab, that has the same name.
    """

    def declare(function: JudgeFunction) -> Judge:
        name = getattr(function, "__qualname__", "")
        earlier = getattr(function, "__globals__", {}).get(name)
        if isinstance(earlier, Judge) and not replaces:
            raise NameError(f"there is already a judge `{name}`; give this one another name")
        return Judge(function, uses_model, replaces)

    return declare(function) if function else declare


def judges_in(module: ModuleType) -> dict[str, Judge]:
    """The judges that a module defines or imports, by name. A class of rules is one."""
    named = {
        name: getattr(value, "as_judge", None) if isinstance(value, type) else value
        for name, value in vars(module).items()
    }
    return {name: value for name, value in named.items() if isinstance(value, Judge)}
