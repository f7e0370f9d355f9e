"""The files of one C or C++ build, as the compiler finds them.

The compiler works in the folder of the student's source, and all paths are given from there. So
an object file does not depend on where a student keeps the project, and a class can share it.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from labgrader.languages.building import BuildContext, Driver
from labgrader.languages.bundle import Bundle, source_text
from labgrader.languages.cpp.dialects import HEADERS, C, CDialect
from labgrader.languages.cpp.gathering import IncludeGraph
from labgrader.languages.run_folder import FileMap
from labgrader.store import digest

SOURCE_FOLDER = "src"
DEBUG_FOLDER = "/source"  # what the compiler's folder is called in debug information

_MACRO_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]+\w", re.MULTILINE)
_NOT_CODE = (".o", ".a")


def source_path(printed: str, folder: str) -> str:
    """The submission's path for one that the compiler or a debugging tool printed."""
    if found := re.match(rf".*?/app/{SOURCE_FOLDER}/", printed):
        return posixpath.normpath(printed[found.end() :])
    return posixpath.normpath(posixpath.join(folder, printed.removeprefix(f"{DEBUG_FOLDER}/")))


class BuildSources:
    """The student's code, the course's over it, and a driver's over both."""

    def __init__(self, context: BuildContext, dialect: CDialect, driver: Driver) -> None:
        self._bundle = bundle = context.bundle
        self._context, self._dialect = context, dialect
        self._driver = {bundle.beside(name): data for name, data in driver.files.items()}
        code = (*dialect.sources, *HEADERS, ".c")
        files = {p: data for p, data in bundle.project.items() if p.lower().endswith(code)}
        files |= {**bundle.files, **context.provided, **self._driver}
        for copy, path in context.provided_copies.items():
            if copy.lower().endswith(HEADERS):
                files.setdefault(copy, _pointer(copy, path))
        self.files = files
        self.graph = IncludeGraph(files, files.__getitem__, dialect)
        self.link_inputs = [p for p in (*self._driver, *context.provided) if p.endswith(_NOT_CODE)]

    def relative(self, path: str) -> str:
        """A path from the compiler's folder. It never looks like an option."""
        return "./" + posixpath.relpath(f"/{path}", f"/{self._bundle.folder}")

    @property
    def as_bundle(self) -> Bundle:
        return Bundle(self._bundle.main, self.files)

    def is_students(self, unit: str) -> bool:
        """Whether any of the student's files goes into this unit."""
        given = (*self._context.provided, *self._context.provided_copies, *self._driver)
        return any(path not in given for path in self.graph.closure(unit))

    @cached_property
    def driver_units(self) -> list[str]:
        return self._not_included(list(filter(self.graph.is_source, self._driver)))

    @cached_property
    def _entries(self) -> list[str]:
        """The units that may hold the program's `main`."""
        graph, main = self.graph, self._bundle.main
        if self.driver_units:
            return self.driver_units
        # The course's main program comes before a trial of the student's own.
        sources = filter(graph.is_source, (*self._context.provided, *self._bundle.files))
        others = [path for path in (*sources, *self._callers()) if graph.may_have_main(path)]
        others = [path for path in others if path != main]
        if not others or any(map(graph.has_main, graph.closure(main))):
            return [main]
        return [next(filter(graph.has_main, others), main)]

    def _callers(self) -> list[str]:
        """The project's further sources that name a function of the main file."""
        graph = self.graph
        if graph.may_have_main(self._bundle.main):
            return []
        names = graph.functions([self._bundle.main])
        sources = filter(graph.is_source, self._bundle.project)
        return [path for path in sources if names & set(re.findall(r"\w+", graph.text(path)))]

    @cached_property
    def required(self) -> list[str]:
        """The units that must compile."""
        main = self._bundle.main
        if self.driver_units:
            return self.driver_units
        own = [main, *filter(None, [self.graph.twin(main)])]
        if self._entries != [main] and not self.graph.is_source(main):
            own.remove(main)
        return self._not_included([*self._entries, *own])

    @cached_property
    def likely(self) -> list[str]:
        """Further units that go with those. One that does not compile may be left out."""
        found = [*self.graph.with_twins(*self.required), *self._bundle.files]
        return self._further(found, self.required)

    def spare(self) -> list[str]:
        """Every other unit, for a name that is defined in none of those."""
        return self._further([*self._context.provided, *self.files], [*self.required, *self.likely])

    def dialect_of(self, unit: str) -> CDialect:
        """A C file in a C++ program is C if it is declared so. Else g++ has compiled it as C++."""
        is_c = unit.endswith(".c") and any(b'extern "C"' in data for data in self.files.values())
        return C if is_c else self._dialect

    def _further(self, paths: Sequence[str], taken: Sequence[str]) -> list[str]:
        inside = self.graph.closure(*taken)
        units = (p for p in paths if self.graph.is_source(p) or p.endswith(".c"))
        return self._not_included([p for p in units if p not in inside])

    def _not_included(self, units: Sequence[str]) -> list[str]:
        included = {path for unit in units for path in self.graph.closure(unit)[1:]}
        return [unit for unit in dict.fromkeys(units) if unit not in included] or list(units[:1])

    def content(self, path: str) -> bytes:
        """A file as the compiler gets it. A `main` that is not the program's gets another name."""
        data = self.files[path]
        if (
            not path.lower().endswith((*self._dialect.sources, *HEADERS))
            and path != self._bundle.main
        ):
            return data
        # Latin-1 stays in C++, since 'å' is one char only there.
        if self._dialect.name == "c" or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            data = source_text(data).encode()
        data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        keep = self._driver if self.driver_units else self.graph.closure(*self._entries)
        if path in keep or not self.graph.may_have_main(path):
            return data
        name = f"unused_main_{digest(self.relative(path))[:8]}"
        return b"#undef main\n#define main %b\n#line 1\n%b\n\n#undef main\n" % (name.encode(), data)

    def key(self, unit: str) -> str:
        """A digest of all the files that go into a unit."""
        paths = self.graph.closure(unit)
        if any(_MACRO_INCLUDE.search(self.graph.text(path)) for path in paths):
            paths = [unit, *sorted(self.files)]
        links = [(i.name, self.relative(i.path)) for p in paths for i in self.graph.includes(p)]
        return digest(links, *(part for p in paths for part in (self.relative(p), self.content(p))))

    def include_folder(self, unit: str) -> str:
        """Where one unit finds what it includes in angle brackets, and no other unit does."""
        return f".include/{digest(self.relative(unit))[:8]}"

    def layout(self, unit: str) -> dict[str, bytes]:
        """A unit's files by their paths in `app/`, with a pointer to each distant header."""
        files, paths = FileMap(), self.graph.closure(unit)
        if any(_MACRO_INCLUDE.search(self.graph.text(path)) for path in paths):
            paths = list(self.files)
        for path in paths:
            files.add(path, self.content(path))
        for path in paths:
            for name, quoted, header in self.graph.includes(path):
                angled = self._bundle.beside(self.include_folder(unit))
                folder = posixpath.dirname(path) if quoted else angled
                place = posixpath.normpath(posixpath.join(folder, name))
                files.add(place, _pointer(place, header))
        return {f"{SOURCE_FOLDER}/{path}": data for path, data in files.items()}


def _pointer(place: str, header: str) -> bytes:
    path = posixpath.relpath(f"/{header}", posixpath.dirname(f"/{place}"))
    return f'#include "{path}"\n'.encode()
