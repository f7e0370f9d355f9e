"""Running one Python suite. This file is the program; its argument is the settings, as JSON."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader


class _SourceFinder:
    """Finds the student's file by the name that the tests know it by, such as `src.calc`."""

    def __init__(self, modules: list[str], source: str) -> None:
        self._modules, self._source = modules, source

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name in self._modules:
            spec = ModuleSpec(name, SourceFileLoader(name, self._source), origin=self._source)
            spec.has_location = True
            return spec
        if any(module.startswith(f"{name}.") for module in self._modules):
            return ModuleSpec(name, None, is_package=True)
        return None


def main() -> None:
    own = os.path.abspath("labgrader_tests")
    top = os.path.dirname(os.environ["TMPDIR"]) + "/run/"
    students = [folder for folder in sys.path if f"{folder}/".startswith(top)]
    # The framework is loaded before a student's file can stand in for one of its modules.
    sys.path[:] = [folder for folder in sys.path if not f"{folder}/".startswith(top)]
    package = sys.modules["labgrader_tests"] = type(sys)("labgrader_tests")
    package.__path__ = [own]
    events = import_module("labgrader_tests.events")
    settings = events.SETTINGS
    runner = import_module(f"labgrader_tests.with_{settings['framework']}")
    sys.path[:0] = dict.fromkeys([os.getcwd(), *students])
    for name in settings["modules"]:
        sys.modules.pop(name, None)
    finder = _SourceFinder(settings["modules"], os.path.abspath(settings["source"]))
    sys.meta_path.insert(0 if settings["misnamed"] else len(sys.meta_path), finder)
    sys.argv[:] = [settings["file"], *settings["args"]]
    events.say("ready")
    try:
        runner.run()
    except BaseException as error:
        skips = type(error).__name__ == "SkipTest"
        events.say(
            "trouble", failure=events.described(error), outcome="aborted" if skips else "failed"
        )
    events.say("finish")


if __name__ == "__main__":
    main()
