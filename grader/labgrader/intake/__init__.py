"""From folders, archives, course sites' downloads and git repositories to submissions."""

from labgrader.intake.dates import parse_deadline, parse_extension
from labgrader.intake.find import find_class, one_submission
from labgrader.intake.limits import Refused
from labgrader.intake.options import ClassIntake, ClassOptions
from labgrader.intake.submission import Submission, Tree

__all__ = [
    "ClassIntake",
    "ClassOptions",
    "Refused",
    "Submission",
    "Tree",
    "find_class",
    "one_submission",
    "parse_deadline",
    "parse_extension",
]
