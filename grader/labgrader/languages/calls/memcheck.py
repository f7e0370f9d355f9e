"""What valgrind's memcheck reports, in words that a beginner understands."""

from __future__ import annotations

import contextlib
import posixpath
import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from labgrader.languages.base import Program
from labgrader.languages.calls import valgrind
from labgrader.results import Location
from labgrader.text import plural

_REPORT = ".memcheck"
_NEAR_NULL = 1 << 16
_RELEASES = {"new": "delete", "new[]": "delete[]", "malloc": "free"}
_UNSET = ("UninitCondition", "UninitValue", "SyscallParam")


@dataclass(frozen=True)
class MemoryFault:
    summary: str
    cause: str
    location: Location | None
    related: tuple[tuple[str, Location], ...]  # other lines, each with what happened there
    in_provided: bool  # only the course's code is seen to take part


@dataclass(frozen=True)
class MemoryReport:
    faults: list[MemoryFault]
    started: bool
    finished: bool  # so leaks were looked for


def command(program: Program) -> list[str]:
    """What to put before the program's own command line."""
    return valgrind.command(
        "memcheck",
        *("--xml=yes", f"--xml-file={program.context.sandbox.root}/tmp/{_REPORT}"),
        *("--leak-check=full", "--show-leak-kinds=definite", "--num-callers=40"),
        "--child-silent-after-fork=yes",
    )


def read_report(program: Program) -> MemoryReport:
    """What the latest run has shown so far."""
    data = program.context.sandbox.get(f"tmp/{_REPORT}") or b""
    parser: XMLPullParser[Element] = XMLPullParser()
    elements = []
    with contextlib.suppress(ParseError):  # a run that was stopped leaves the file unfinished
        parser.feed(b"" if b"<!DOCTYPE" in data else data)
        for _, element in parser.read_events():  # type: ignore[misc]
            elements.append(element)
    found = [each for each in elements if isinstance(each, Element)]
    states = [each.text for each in found if each.tag == "state"]
    faults = [_Error(each, program).fault() for each in found if each.tag == "error"]
    return MemoryReport(list(filter(None, faults)), "RUNNING" in states, "FINISHED" in states)


class _Error:
    """One error. Its first stack is where it happened; others tell the history of the memory."""

    def __init__(self, element: Element, program: Program) -> None:
        self._element, self._program = element, program
        self._kind = element.findtext("kind", "")
        self._about = " ".join(each.text or "" for each in element.iter("auxwhat"))
        self._stacks = element.findall("stack")
        self._related: list[tuple[str, Location]] = []

    def _files(self, stack: Element) -> list[tuple[str, int]]:
        frames = (frame for frame in stack if frame.findtext("line", "").isdecimal())
        return [
            (
                posixpath.join(each.findtext("dir", ""), each.findtext("file", "")),
                int(each.findtext("line", "")),
            )
            for each in frames
        ]

    def _line(self, number: int) -> Location | None:
        """The innermost of the student's lines in one of the stacks."""
        for stack in self._stacks[number : number + 1]:
            for printed, line in self._files(stack):
                if path := self._program.own_path(printed):
                    return self._program.bundle.location(path, line)
        return None

    def _at(self, number: int, deed: str) -> str:
        """` at line 7`, if the student's code is in that stack."""
        location = self._line(number)
        if location is None:
            return ""
        self._related.append((deed, location))
        first = self._line(0)
        same_file = first is not None and first.path == location.path
        return f" at line {location.line}" if same_file else f" at {location.path}:{location.line}"

    def _allocator(self, number: int) -> str:
        function = "".join(s.findtext("frame/fn", "") for s in self._stacks[number : number + 1])
        found = re.match(r"operator ((?:new|delete)(?:\[\])?)", function)
        return found[1] if found else "free" if function in ("free", "realloc") else "malloc"

    def fault(self) -> MemoryFault | None:
        """None if it lies wholly within the system's libraries."""
        names = {posixpath.basename(path) for s in self._stacks for path, _ in self._files(s)}
        provided = names.intersection(map(posixpath.basename, self._program.context.provided))
        places = list(filter(None, map(self._line, range(len(self._stacks)))))
        in_driver = any(name.startswith("labgrader_calls") for name in names)
        if not (places or provided or in_driver):
            return None
        here = self._line(0)
        subject = f"{here.path}:{here.line}" if here else "The call" if in_driver else "The program"
        deed, cause = self._in_words()
        related = tuple(each for each in self._related if here or each[1] != places[0])
        only_provided = not places and not in_driver
        return MemoryFault(
            f"{subject} {deed}", cause, next(iter(places), None), related, only_provided
        )

    def _in_words(self) -> tuple[str, str]:
        kind, was_freed = self._kind, "free'd" in self._about and "not stack'd" not in self._about
        if kind.startswith("Leak"):
            maker = self._allocator(0)
            size = re.match(r"[\d,]*", self._element.findtext("xwhat/text", ""))
            lost = plural(int((size[0] if size else "").replace(",", "") or 0), "byte")
            return (
                f"allocates memory that is never freed ({lost}). What `{maker}` gives must be "
                f"given back with `{_RELEASES[maker]}` before the last pointer to it is lost.",
                "leaks memory",
            )
        if kind == "MismatchedFree":
            maker = self._allocator(1)
            return (
                f"uses `{self._allocator(0)}` on memory that came from `{maker}`"
                f"{self._at(1, 'Allocated')}. That memory needs `{_RELEASES.get(maker, 'free')}`.",
                "frees memory in the wrong way",
            )
        if kind == "InvalidFree" and was_freed:
            return (
                f"frees memory that was already freed{self._at(1, 'Freed')}. "
                "Do two pointers, or two copies of an object, share it?",
                "frees memory twice",
            )
        if kind == "InvalidFree":
            deed = "frees a pointer that is not the start of any memory that was allocated."
            is_array = self._allocator(1) == "new[]" and self._allocator(0) == "delete"
            return (
                deed + " What `new[]` gives needs `delete[]`." * is_array,
                "frees a wrong pointer",
            )
        if kind in ("InvalidRead", "InvalidWrite"):
            return self._access("reads" if kind == "InvalidRead" else "writes to", was_freed)
        if kind in _UNSET:
            deed = "depends on a variable, or a piece of memory, that was never given a value."
            return deed, "uses a value that was never set"
        if kind == "Overlap":
            return "copies between places that overlap, which only `memmove` may do.", "overlap"
        what = self._element.findtext("what", "")
        return f"misuses memory: {re.sub(r'0x[0-9A-Fa-f]+', 'an address', what)}.", "misuses memory"

    def _access(self, verb: str, was_freed: bool) -> tuple[str, str]:
        found = re.search(
            r"Address (0x\w+) is (?:[\d,]+ bytes (\w+) a block of size ([\d,]+))?", self._about
        )
        address, side, size = found.groups() if found else ("0xffffff", None, None)
        if was_freed and side == "inside":
            deed = f"{verb} memory that was already freed{self._at(1, 'Freed')}."
            return deed, "uses freed memory"
        if side and not was_freed:
            where = "before the start" if side == "before" else "past the end"
            return (
                f"{verb} memory {where} of the {size} bytes that were allocated"
                f"{self._at(1, 'Allocated')}. Is an index off by one, or the block too small?",
                "goes outside an array",
            )
        if int(address, 16) < _NEAR_NULL:
            return f"{verb} memory through a null pointer.", "follows a null pointer"
        if "'s stack" in self._about:
            return f"{verb} a local variable that no longer exists.", "uses a dead local variable"
        deed = f"{verb} memory that is not the program's. Is a pointer or an index wrong?"
        return deed, "follows a wrong pointer"
