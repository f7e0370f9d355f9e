"""Pairs of submissions with much code in common. A lead for a person; never part of a grade."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from labgrader.errors import InputError
from labgrader.gradebook.actions import Dismissal
from labgrader.gradebook.files import digest, signature
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.manifest import student_keys
from labgrader.reports import html
from labgrader.results import Source

NOT_INSTALLED = (
    "Similarity was not measured: it needs an extra. "
    "Install it with `pip install copydetect` and grade again."
)


@dataclass(frozen=True)
class Comparison:
    code: dict[str, str]  # a digest for each submission that was compared
    others: str  # a digest of all else that went into it
    pairs: tuple[html.Pair, ...]


@dataclass(frozen=True)
class Author:
    """A submission to compare, of this class or an earlier one."""

    name: str  # as it is shown
    folder: ClassFolder
    submission: str
    is_earlier: bool
    ties: frozenset[str]  # its students and their groups

    def sources(self) -> tuple[Source, ...]:
        attempts = self.folder.computed_attempts(self.submission)
        return self.folder.counted(attempts, self.folder.rulings(self.submission)).sources

    def may_share_with(self, other: Author) -> bool:
        """Partners may, and so may a student who takes the course again."""
        return (self.is_earlier and other.is_earlier) or not self.ties.isdisjoint(other.ties)


def installed() -> bool:
    return find_spec("copydetect") is not None


def update(
    folder: ClassFolder,
    before: Comparison | None,
    code: Mapping[str, str],
    starter: Sequence[str] | None,
) -> Comparison | None:
    """The class compared, if `starter` is given and anything has changed; else `before`."""
    if starter is None:
        return before
    authors = _authors(folder, list(code), "")
    earlier = [ClassFolder(path) for path in folder.run.settings.earlier]
    for each in earlier:
        authors += _authors(each, each.finished(), "/".join(Path(each.path).parts[-2:]))
    ties = [sorted(author.ties) for author in authors]
    others = digest(list(starter), ties, [signature(each.manifest) for each in earlier])
    is_same = before and (before.code, before.others) == (code, others)
    if before and is_same and all((folder.path / pair.page).exists() for pair in before.pairs):
        return before
    from labgrader.gradebook.fingerprints import similar_pairs  # loads numpy and matplotlib

    pairs = []
    for pair, sides in similar_pairs(authors, starter):
        page = html.pair_page(pair, sides, folder.run.title or folder.run.lab)
        folder.files.write(folder.path / pair.page, page)
        pairs.append(pair)
    return Comparison(dict(code), others, tuple(pairs))


def _authors(folder: ClassFolder, names: Sequence[str], year: str) -> list[Author]:
    authors = []
    for name in names:
        students = folder.run.owners[name].students if name in folder.run.owners else ()
        # A course site numbers its participants and groups anew each time.
        ties = {key for s in students for key in student_keys(s)[:-1] if ":moodle:" not in key}
        ties |= {f"group:{s.group}" for s in students if s.group and not year}
        shown = f"{year}: {name}" if year else name
        authors.append(Author(shown, folder, name, bool(year), frozenset(ties)))
    return authors


def open_pairs(
    folder: ClassFolder, comparison: Comparison | None, code: Mapping[str, str]
) -> list[html.Pair] | None:
    """The pairs whose code is as it was compared, and that nobody has dismissed."""
    if comparison is None:
        return None

    def is_dismissed(name: str, other: str) -> bool:
        rulings = folder.rulings(name).get(Dismissal(other=other).case, ()) if name in code else ()
        return any(
            all(
                key not in code or code[key] == digest(seen.code)[:12]
                for key, seen in ruling.decision.submissions.items()
            )
            for ruling in rulings
        )

    return [
        pair
        for pair in comparison.pairs
        if all(comparison.code.get(name) == code.get(name) for name in pair.names)
        and not (is_dismissed(*pair.names) or is_dismissed(*reversed(pair.names)))
    ]


def other_half(folder: ClassFolder, comparison: Comparison | None, name: str, other: str) -> str:
    """The name under which `other` is paired with the submission `name`."""
    pairs = (pair.names for pair in (comparison.pairs if comparison else ()) if name in pair.names)
    paired = [each for names in pairs for each in names if each != name]
    known = folder.fitting(other)
    fitting = [each for each in paired if each in (other, *known) or each.endswith(f": {other}")]
    if len(fitting) != 1:
        listed = f"It is paired with: {', '.join(paired)}" if paired else "It is in no pair."
        raise InputError(f"{folder.path}: {name} and {other} are not one of the pairs. {listed}")
    return fitting[0]
