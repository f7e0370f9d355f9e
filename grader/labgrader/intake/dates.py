"""Deadlines and extensions as people write them."""

from __future__ import annotations

import functools
import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from labgrader.errors import InputError
from labgrader.text import plural

if TYPE_CHECKING:
    from dateutil.parser import parser

_LOCAL = "local"
_ADVICE = "write it as 2026-03-01 17:00"
_TIME = re.compile(
    r"(?:T|[\s,]+(?:at |kl\.? ?)?)(?P<hour>\d{1,2})"
    r"(?:[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?|(?=\s*[ap]\.?m))"
    r"\s*(?P<half>[ap]\.?m\b\.?)?\s*(?P<zone>[+-][\d:]+|[a-z][\w/+:-]*)?$",
    re.IGNORECASE,
)
_DURATION = re.compile(r"\+?(\d+(?:[.,]\d{1,2})?)\s*(d|days?|dag(?:ar)?|h|hours?|tim\w*)?", re.I)
_LONGEST_EXTENSION = 1000  # a larger number is a date that a spreadsheet has turned into one
_OTHER_MONTHS = (
    *("januari", "februari", "mars märz", "", "maj mai", "juni", "juli", "augusti", ""),
    *("okt oktober", "", "dez dezember"),
)


def parse_deadline(text: str, like: datetime | None = None) -> datetime:
    """A moment. A date means its very end. Without a zone it has `like`'s, or this machine's."""
    written = " ".join(text.split())
    try:
        found = _TIME.search(written)
        day = _date(written[: found.start()] if found else written)
        moment = datetime.combine(day, time()) + _time_of_day(found)
        if found and found["zone"]:
            return moment.replace(tzinfo=_zone(found["zone"]))
        return in_zone(moment, like)
    except (ValueError, OverflowError) as error:
        raise InputError(f'cannot read the date "{written}": {error}; {_ADVICE}') from error


def parse_extension(text: str, like: datetime | None = None) -> timedelta | datetime:
    """More time (`2`, `1.5 days`, `12 h`), or a new deadline."""
    found = _DURATION.fullmatch(text.strip())
    if found is None:
        return parse_deadline(text, like)
    amount = float(found[1].replace(",", "."))
    in_hours = (found[2] or "d")[0].lower() != "d"
    if amount > _LONGEST_EXTENSION * (24 if in_hours else 1):
        raise InputError(f'"{text.strip()}" is too many days; if it is a date, {_ADVICE}')
    return timedelta(hours=amount) if in_hours else timedelta(days=amount)


def write_extension(extension: timedelta | datetime) -> str:
    """The text that `parse_extension` reads back."""
    if isinstance(extension, datetime):
        return extension.isoformat(" ")
    if extension.seconds:
        return f"{round(extension / timedelta(hours=1), 2):g} h"
    return plural(extension.days, "day").replace(",", "")


def in_zone(moment: datetime, like: datetime | None = None) -> datetime:
    """A moment with a zone: its own, else `like`'s, else this machine's."""
    if moment.tzinfo:
        return moment
    if like and like.tzinfo:
        return moment.replace(tzinfo=like.tzinfo)
    from tzlocal import get_localzone

    try:
        return moment.replace(tzinfo=get_localzone())
    except (LookupError, ValueError):  # TZ holds rules and no name, such as CET-1CEST
        return moment.replace(tzinfo=zone_named(_LOCAL))


def zone_name(moment: datetime) -> str:
    """What `zone_named` takes to give this moment's zone; empty for a fixed offset."""
    zone = moment.tzinfo
    return "" if isinstance(zone, timezone) else getattr(zone, "key", _LOCAL)


def zone_named(name: str) -> tzinfo:
    if name != _LOCAL:
        return ZoneInfo(name)
    from dateutil.tz import tzlocal

    return tzlocal()


def after(start: datetime, extension: timedelta | datetime) -> datetime:
    """When an extension ends. Its days follow the clock of `start`'s zone; its hours elapse."""
    if isinstance(extension, datetime):
        return in_zone(extension, start).astimezone(start.tzinfo)
    days = timedelta(extension.days)
    return ((start + days).astimezone(timezone.utc) + (extension - days)).astimezone(start.tzinfo)


def show(moment: datetime) -> str:
    """A moment in its own named zone, or else in this machine's."""
    shown = moment if isinstance(moment.tzinfo, ZoneInfo) else moment.astimezone()
    return shown.strftime("%Y-%m-%d %H:%M %Z")


@functools.cache
def _parser() -> parser:
    from dateutil.parser import parser, parserinfo

    months = zip(parserinfo.MONTHS, _OTHER_MONTHS, strict=True)
    names = {"MONTHS": [(*english, *other.split()) for english, other in months]}
    return parser(type("Names", (parserinfo,), names)())


def _date(text: str) -> date:
    """dateutil guesses what is left out or unclear, so it is asked in two ways."""
    numbers = re.findall(r"\d+", text)
    named = re.search(r"[^\W\d_]{3}", text) is not None
    year_first = re.match(r"\d{4}", text) is not None and not named
    incomplete = ValueError("it needs a day, a month and a year of four digits")
    if not (re.fullmatch(r"\d{8}", text) or (len(numbers) > 1 and 4 in map(len, numbers))):
        raise incomplete

    def read(dayfirst: bool, default: datetime) -> date:
        try:
            return _parser().parse(text, default, fuzzy=True, dayfirst=dayfirst).date()
        except ValueError as error:
            raise ValueError(str(error).partition(": ")[0]) from error

    day = read(not year_first, datetime(2000, 1, 1))
    if day != read(not year_first, datetime(2004, 3, 2)):
        raise incomplete
    other = read(False, datetime(2000, 1, 1))
    if other != day and not named and "." not in text:  # nobody writes month.day.year
        raise ValueError(f"it may be {day} or {other}")
    return day


def _time_of_day(found: re.Match[str] | None) -> timedelta:
    if found is None:
        return timedelta(days=1, seconds=-1)
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("with am or pm, the hour must be from 1 to 12")
        hour = hour % 12 + (12 if found["half"][0].lower() == "p" else 0)
    if (hour, minute, second) != (24, 0, 0):
        time(hour, minute, second)  # says what is out of range
    if (hour, minute, found["second"]) == (23, 59, None):
        second = 59  # it means "that day"
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _zone(name: str) -> tzinfo:
    """dateutil is not asked: it takes UTC+1 to lie west of Greenwich."""
    if name.upper() in ("Z", "UTC", "GMT"):
        return timezone.utc
    if found := re.fullmatch(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?", name, re.IGNORECASE):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(offset if found[1] == "+" else -offset)
    try:
        if "/" in name:  # an abbreviation such as CST or IST has several meanings
            return ZoneInfo(name)
    except (KeyError, OSError):
        pass
    raise ValueError(f"give the time zone as +01:00 or Europe/Stockholm, not {name}")
