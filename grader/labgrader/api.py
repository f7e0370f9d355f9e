"""All that a lab's code may import. The bundled labs use nothing else."""

from labgrader.dialogue import compare, prompts
from labgrader.dialogue.again import GameEnd, Restart
from labgrader.dialogue.compare import Observation, side_by_side
from labgrader.dialogue.menus import keys_for, keys_in
from labgrader.dialogue.phrasebook import DRAWN, LOST, WON
from labgrader.dialogue.reach import Question, Route, Search, subject_of
from labgrader.dialogue.rules import Board, Rules, Then
from labgrader.dialogue.shrinking import shrink
from labgrader.errors import GraderError
from labgrader.languages import prolog
from labgrader.languages.base import Program
from labgrader.languages.python.interpreter import Call, Interpreter
from labgrader.languages.python.replies import Function
from labgrader.numerals import NUMBER, numbers_in, wording_of
from labgrader.results import Evidence, Figure, Location, Turn
from labgrader.sandbox import Limits, Status, Stop
from labgrader.spec.base import Lines, Spec
from labgrader.terminal import Reply, Session
from labgrader.text import plural
from labgrader.trials.answers import Answer, answer_to
from labgrader.trials.calling import called, python_of, step_call, trouble_of
from labgrader.trials.candidates import Candidate, SeenCall, candidates, raise_syntax_error
from labgrader.trials.case_run import CaseRun
from labgrader.trials.findings import Fail, Review, Skip, TooSlow, Unusable
from labgrader.trials.judge import judge
from labgrader.trials.literals import PythonValue, short_repr
from labgrader.trials.trial import Trial

__all__ = [
    "DRAWN",
    "LOST",
    "NUMBER",
    "WON",
    "Answer",
    "Board",
    "Call",
    "Candidate",
    "CaseRun",
    "Evidence",
    "Fail",
    "Figure",
    "Function",
    "GameEnd",
    "GraderError",
    "Interpreter",
    "Limits",
    "Lines",
    "Location",
    "Observation",
    "Program",
    "PythonValue",
    "Question",
    "Reply",
    "Restart",
    "Review",
    "Route",
    "Rules",
    "Search",
    "SeenCall",
    "Session",
    "Skip",
    "Spec",
    "Status",
    "Stop",
    "Then",
    "TooSlow",
    "Trial",
    "Turn",
    "Unusable",
    "answer_to",
    "called",
    "candidates",
    "compare",
    "judge",
    "keys_for",
    "keys_in",
    "numbers_in",
    "plural",
    "prolog",
    "prompts",
    "python_of",
    "raise_syntax_error",
    "short_repr",
    "shrink",
    "side_by_side",
    "step_call",
    "subject_of",
    "trouble_of",
    "wording_of",
]
