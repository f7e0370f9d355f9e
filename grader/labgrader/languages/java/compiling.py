"""Compiling Java. javac gets the main file and a source path, and takes only what is used."""

from __future__ import annotations

import io
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property

from labgrader.errors import GraderError
from labgrader.languages.building import (
    BuildContext,
    BuildFailed,
    Driver,
    compiler_output,
    lacking_library,
)
from labgrader.languages.bundle import source_text
from labgrader.languages.java import toolchain
from labgrader.languages.java.sources import (
    has_main,
    on_source_path,
    place_of,
    stem_of,
    unit_of,
    used_by,
)
from labgrader.languages.messages import failure_in, first_error
from labgrader.sandbox import Launch, run
from labgrader.store import digest

_NO_PACKAGE = re.compile(r"error: package ([a-z][\w.]*) does not exist\n\s*import ")
_FAILED = b"failed\n"


@dataclass(frozen=True)
class JavaBuild:
    """The student's code, the course's over it, and a driver's over both."""

    context: BuildContext
    driver: Driver

    @cached_property
    def _given(self) -> dict[str, bytes]:
        driver = {self.context.bundle.beside(n): data for n, data in self.driver.files.items()}
        return {**self.context.provided, **driver}

    @cached_property
    def _files(self) -> dict[str, bytes]:
        return {**self.context.bundle.project, **self.context.bundle.files, **self._given}

    def text(self, path: str) -> str:
        return source_text(self._files[path])

    @cached_property
    def paths(self) -> dict[str, str]:
        """By each source's place on the source path, its path in the submission."""
        main = self.context.bundle.main
        own = (p for p in self._files if p.endswith(".java") and p not in self._given and p != main)
        places = on_source_path(main, [main, *own], self.text)
        given = {place_of(p, self.text(p)): p for p in self._given if p.endswith(".java")}
        # A module's own description would hide the course's classes and the libraries.
        places = {**places, **given, place_of(main, self.text(main)): main}
        return {place: path for place, path in places.items() if place != "module-info.java"}

    @cached_property
    def entries(self) -> list[str]:
        """The sources that must compile. The likeliest to hold the `main` to run stands first."""
        bundle, paths = self.context.bundle, self.paths.values()
        if driver := [p for p in map(bundle.beside, self.driver.files) if p in paths]:
            return [*driver, bundle.main]
        candidates = (p for p in (bundle.main, *self.context.provided, *bundle.files) if p in paths)
        first = next((path for path in candidates if has_main(self.text(path))), bundle.main)
        return list(dict.fromkeys([first, bundle.main]))

    @cached_property
    def _named_to_javac(self) -> list[str]:
        """The entries, and what javac would not find: a class in a file of another name."""
        used = used_by(self.entries, self.paths.values(), self.text)
        texts = {path: self.text(path) for path in used}
        by_name = any("forName" in text for text in texts.values())

        def is_found(path: str) -> bool:
            others = " ".join(text for other, text in texts.items() if other != path)
            hidden = unit_of(texts[path]).types - {stem_of(path)}
            return not by_name and not hidden.intersection(re.findall(r"\w+", others))

        named = [path for path in used if path in self.entries or not is_found(path)]
        return [place for place, path in self.paths.items() if path in named]

    @cached_property
    def _jars(self) -> dict[str, bytes]:
        jars = (data for path, data in reversed(self._files.items()) if path.endswith(".jar"))
        return {f"jars/{digest(data)[:16]}.jar": data for data in jars}

    @cached_property
    def libraries(self) -> list[str]:
        """The jars, as the sandbox sees them."""
        self.context.sandbox.put(self._jars)
        own = (f"{self.context.sandbox.root}/app/{name}" for name in self._jars)
        return [*map(str, self.driver.libraries), *own]

    def classes(self) -> dict[str, bytes]:
        """The compiled classes, by their paths. Raises BuildFailed."""
        sources = {place: self.text(path).encode() for place, path in sorted(self.paths.items())}
        options = (self._named_to_javac, self.driver.flags, self.driver.libraries, list(self._jars))
        key = digest("java", toolchain.fingerprint(), toolchain.javac(), options, sources)
        stored = self.context.store.get(key)
        if stored is None:
            stored = self.context.store[key] = self._compile(sources)
        if stored.startswith(_FAILED):
            raise self._failure(stored.removeprefix(_FAILED).decode())
        with zipfile.ZipFile(io.BytesIO(stored)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def _compile(self, sources: dict[str, bytes]) -> bytes:
        """A zip of the classes, or the compiler's messages."""
        sandbox, folder = self.context.sandbox, f"build-{self.context.sandbox.runs}"
        sandbox.put({f"{folder}/src/{place}": text for place, text in sources.items()})
        sandbox.put({f"{folder}/out/.here": b""})
        command = [*toolchain.javac(), "-d", "../out", "-sourcepath", ".", "-Xprefer:source"]
        command += ["-cp", ":".join(self.libraries) or "../out", *self.driver.flags]
        command += [f"./{place}" for place in self._named_to_javac]
        output = compiler_output(self.context, command, f"app/{folder}/src", sparse=True)
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            for name in sandbox.names(f"app/{folder}/out"):
                if name.endswith(".class"):
                    archive.writestr(
                        zipfile.ZipInfo(name), sandbox.get(f"app/{folder}/out/{name}") or b""
                    )
        if self.driver.files:  # the student's program must not get to read it
            run(sandbox, Launch(["rm", "-rf", folder], cwd="app"))
        return _FAILED + output.text[:200_000].encode() if output.status.code else zipped.getvalue()

    def _failure(self, printed: str) -> BuildFailed:
        bundle = self.context.bundle
        messages = re.sub(
            r"(?m)^\./(.+?\.java)(?=:)", lambda found: self.paths.get(found[1], found[1]), printed
        )
        paths = {path: path for path in self.paths.values()}
        own = {path: path for path in paths if path not in self._given}
        failed = failure_in(messages, bundle, paths)
        if failed.evidence and (symbol := re.search(r"symbol: +(.*)", messages)):
            suffix = f": {symbol[1]}" * failed.summary.endswith("cannot find symbol")
            failed = BuildFailed(failed.summary + suffix, failed.cause, failed.evidence, messages)
        error = first_error(messages, paths)
        is_labs = error and error[0] in self.context.provided and not first_error(messages, own)
        if error and is_labs and own.keys().isdisjoint(used_by(error[:1], paths, self.text)):
            raise GraderError(f"The lab's {stem_of(error[0])}.java does not compile: {error[2]}")
        package = _NO_PACKAGE.search(messages)
        if (
            package
            and failed.evidence
            and failed.evidence.location
            and not package[1].startswith("java.")
        ):
            return lacking_library(f"the package {package[1]}", failed.evidence, messages)
        return failed
