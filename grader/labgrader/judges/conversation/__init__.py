"""Judges that follow a dialogue in the program's own words."""

from labgrader.judges.conversation.kinds import classifies, replies, varies
from labgrader.judges.conversation.refusal import refuses

__all__ = ["classifies", "refuses", "replies", "varies"]
