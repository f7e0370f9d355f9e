"""Short answers, read line by line: what students type into answers.yaml is seldom valid YAML."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from typing import NoReturn

from labgrader.errors import GraderError
from labgrader.formats import too_new
from labgrader.languages.answer_files import ANSWERS, is_answer_file
from labgrader.languages.project import set_aside
from labgrader.numerals import DECIMAL_COMMA, tokens_in
from labgrader.results import Evidence, Location
from labgrader.text import clip
from labgrader.trials.findings import Fail, Review, Skip
from labgrader.trials.trial import Trial

FORMAT = 1
_ENTRY = re.compile(r"""(\s*)(?:-\s+)?["']?([^\W\d][\w -]*?)["']?\s*[:=：](.*)""")
_KEY = re.compile(r"""(\s*)(?:-\s+)?["']?[a-z][a-z0-9_-]*["']?\s*[:：]""", re.IGNORECASE)
_BLANK = re.compile(r"[\s?.…_~-]*|todo|tbd|null|\[\]", re.IGNORECASE)
_QUOTED = re.compile(r"""(["'`“”‘’])([^"'`“”‘’]*|(?:(?!\1).)*)(?:\1|[”’])""", re.DOTALL)
_POWER_OR_BITS = re.compile(
    r"(?P<base>\d)\s*(?:\^|\*\*)\s*(?P<power>\d{1,2})(?!\d)|0b(?P<bits>[01]{1,64})"
)
_TOWER = re.compile(r"(\d)\s*(?:\^|\*\*)\s*\(?(\d)\s*(?:\^|\*\*)\s*(\d)(?!\d)\)?")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+")
_HEDGE = re.compile(r"\d\W*(?:\b(?:or|eller|not|inte)\b\s*(?:\w+\s+)?|/\s*)\d", re.IGNORECASE)
_MOST_NUMBERS = 8  # more than this is a list of guesses


@dataclass(frozen=True)
class Answer:
    """What a student wrote under one key of answers.yaml."""

    text: str
    location: Location
    key: str = ""

    @property
    def evidence(self) -> Evidence:
        return Evidence(location=self.location, detail=clip(self.text) if "\n" in self.text else "")

    def refuse(self, why: str = "") -> NoReturn:
        """Raises the Fail for a wrong answer, with `why` added."""
        summary = f"{self._opening} is not right. {why}"
        raise Fail(summary.strip(), cause=f"wrong answer to {self.key}", evidence=self.evidence)

    def require_number(self, right: Container[float], why: str = "") -> None:
        """Returns if the answer opens or closes with a right number. `why` is added to a fail."""
        are_right = [number in right for number in _numbers(self.text)]
        if are_right and not any(are_right):
            self.refuse(why)
        hedged = _HEDGE.search(self.text) and not all(are_right)
        if not 0 < len(are_right) <= _MOST_NUMBERS or hedged or not (are_right[0] or are_right[-1]):
            raise Review(
                f"{self._opening} does not settle on one number. Read it.",
                cause=f"unclear answer to {self.key}",
                evidence=self.evidence,
            )

    @property
    def _opening(self) -> str:
        text = " ".join(self.text.split())
        return f'The answer to `{self.key}`, "{text[:100]}{"..." * (len(text) > 100)}",'


def _numbers(text: str) -> list[float]:
    """The numbers in an answer. Powers such as 2^8 and binary such as 0b1010 count by value."""
    text = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^\g<0>", text))
    text = _TOWER.sub(lambda tower: f"{tower[1]}^{int(tower[2]) ** int(tower[3])}", text)
    text = _POWER_OR_BITS.sub(_written_out, text)
    return [float(token.value) for token in tokens_in(text, DECIMAL_COMMA)]


def _written_out(match: re.Match[str]) -> str:
    value = int(match["bits"], 2) if match["bits"] else int(match["base"]) ** int(match["power"])
    return f" {value} "


def answer_to(trial: Trial, key: str) -> Answer:
    """What the student wrote after `key:` in answers.yaml. Raises Skip if there is nothing."""
    bundle = trial.program.bundle
    paths = sorted(filter(is_answer_file, bundle.files), key=lambda p: (set_aside(p), p.count("/")))
    for path in paths:
        content = bundle.text(path)
        version = read_answer(content, "format")
        if version and (cause := too_new(version[1], FORMAT)):
            raise GraderError(f"{path}:{version[0]}: {cause}")
        if found := read_answer(content, key):
            return Answer(found[1], bundle.location(path, found[0]), key)
    raise Skip(f"`{key}` is not answered in {paths[0] if paths else ANSWERS}.")


def read_answer(content: str, key: str) -> tuple[int, str] | None:
    """The line number and the text of an answer. A key that is given again replaces the first."""
    lines = unicodedata.normalize("NFC", content).expandtabs(4).replace("\xa0", " ").split("\n")
    found = [
        (-len(entry[1]), number, text)
        for number, line in enumerate(lines, 1)
        if (entry := _ENTRY.match(line[:5000])) and _plain(entry[2]) == _plain(key)
        if not _BLANK.fullmatch(text := _text(entry[3], lines[number:], len(entry[1])))
    ]
    return max(found)[1:] if found else None


def _plain(key: str) -> str:
    return re.sub(r"[\W_]", "", key).casefold()


def _text(first: str, below: list[str], indent: int) -> str:
    """An answer goes on until the next key that stands no further in, or a comment and a key."""
    more = []
    after_comment = False
    for line in below:
        key = _KEY.match(line)
        if key and (len(key[1]) <= indent or after_comment):
            break
        if line.startswith("#") or line.rstrip() in ("---", "..."):
            after_comment = True
        else:
            after_comment &= not line.strip()
            more.append(line.rstrip())
    first = re.sub(r"^[|>][-+]?(\s|$)|^#.*", "", first.strip())
    text = "\n".join([first, textwrap.dedent("\n".join(more))]).strip()
    quoted = _QUOTED.fullmatch(text)
    return quoted[2].strip() if quoted else text
