"""The generic judges, which every lab can use."""

from labgrader.judges import code, conversation, output
from labgrader.trials.judge import judges_in

GENERIC = dict(
    sorted(entry for group in (code, conversation, output) for entry in judges_in(group).items())
)

# A generic judge that came after these gives way to a lab's own of the same name, so that no new
# release stops a lab from loading.
RESERVED = frozenset(
    """answer any_order as_model builds changes classifies exit file inferences lines number numbers
    pattern prints raises refuses replies returns solution solutions succeeds varies waits words
    writes""".split()  # noqa: SIM905
)
