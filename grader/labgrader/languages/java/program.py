"""A compiled Java submission."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from dataclasses import replace

from labgrader.languages.base import BuildFailed, Driver, Program
from labgrader.languages.hosting import Host
from labgrader.languages.java import toolchain
from labgrader.languages.java.classfile import ClassFile
from labgrader.languages.java.compiling import JavaBuild
from labgrader.languages.java.hosting import can_be_hosted
from labgrader.languages.java.patching import draws_lots, patched
from labgrader.languages.java.sources import source_root, stem_of, unit_of
from labgrader.languages.project import base_name
from labgrader.store import digest

_MAINS = (b"([Ljava/lang/String;)V", b"()V")  # Java 25 takes a main with no arguments
_FROM_ELSEWHERE = re.compile(rb"(/|\.\./)[ -~]*\w")


class JavaProgram(Program):
    def __init__(self, build: JavaBuild) -> None:
        context, self._build = build.context, build
        bundle, sandbox, compiled = context.bundle, context.sandbox, build.classes()
        env = {"LABGRADER_CLOCK": "fixed"} if draws_lots(compiled) else {}
        suffixes = (".java", ".jar", ".class")
        super().__init__(context, (), env, sparse=True, language="java", code_suffixes=suffixes)
        self.package = unit_of(bundle.text(bundle.main)).package

        name = f"classes-{digest(*compiled.values())[:12]}"
        classes = patched(compiled, self._path_for)
        sandbox.put({f"{name}/{path}": data for path, data in classes.items()})
        self.classes = f"{sandbox.root}/app/{name}"
        home = source_root(bundle.main, bundle.text(bundle.main))
        resources = (home, bundle.folder, posixpath.join(posixpath.dirname(home), "resources"))
        self.class_path = [
            str(toolchain.world_jar(sandbox.isolation)),
            self.classes,
            *build.libraries,
            *(f"{sandbox.root}/run/{each}" for each in dict.fromkeys(resources) if ":" not in each),
        ]
        main = build.driver.main or self._main_class(compiled)
        java = [*toolchain.java(), "-Duser.name=student", f"-Duser.home={sandbox.root}/run"]
        self.argv = [*java, "-cp", ":".join(self.class_path), main]
        if main and not (build.driver.main or build.libraries) and can_be_hosted(classes, main):
            host = [*java, "-cp", self.class_path[0], "labgrader.Host", self.classes]
            own = len(self.argv) - 1
            self.host = Host(lambda launch: replace(launch, argv=[*host, *launch.argv[own:]]))
        if not main:
            summary = f"{bundle.main} has no `public static void main(String[] args)`."
            self.cannot_start = BuildFailed(summary, "no main method")

    def _main_class(self, compiled: dict[str, bytes]) -> str:
        """A class may lie in a package, and need not be named as its file is."""
        entry = self._build.entries[0]
        declared = unit_of(self._build.text(entry)).types
        names = [
            path.removesuffix(".class")
            for path, data in compiled.items()
            if b"main" in data and any(ClassFile(data).declares(b"main", each) for each in _MAINS)
        ]
        names.sort(key=lambda n: (base_name(n) != stem_of(entry), base_name(n) not in declared, n))
        return names[0].replace("/", ".") if names else ""

    def _path_for(self, string: bytes) -> bytes:
        """For a path on the author's machine, where that file lies here."""
        if not _FROM_ELSEWHERE.fullmatch(string) or string.count(b"/") < 2:
            return string
        task, name = self.context.task, base_name(string.decode()).lower()
        scenarios = (each for check in task.checks.values() for each in check.scenarios)
        names = [*task.files, *(file for each in scenarios for file in each.files)]
        rules = (rule.split("\t", 1) for rule in self.folder.redirections(names).split("\n"))
        meant = (rule[-1] for rule in rules if fnmatch.fnmatchcase(name, rule[0].lower()))
        path = next(meant, "")
        here = f"{self.context.sandbox.root}/{self.folder.cwd}"
        return posixpath.relpath(path, here).encode() if path and path.isascii() else string

    def _unserved(self) -> list[str]:
        return [path for path in self.folder.unserved() if path.endswith("/")]

    def with_driver(self, driver: Driver) -> JavaProgram:
        self.stop()
        return JavaProgram(JavaBuild(self.context, driver))

    def own_path(self, printed: str) -> str | None:
        """A stack trace gives only the file's name."""
        named = (path for path in self.bundle.files if base_name(path) == base_name(printed))
        return super().own_path(printed) or next(named, None)
