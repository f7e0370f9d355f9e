"""Which isolation works on this machine, and why the others do not."""

from __future__ import annotations

import functools
import os
import re
import shutil
import sys

from labgrader.errors import GraderError, InputError
from labgrader.sandbox.box import Sandbox
from labgrader.sandbox.isolation import Isolation

_REMEDIES = {
    r"setting up uid map|RTM_NEWADDR": (
        "AppArmor forbids its user namespace, as on Ubuntu 24.04; an administrator can allow that "
        "for bwrap with a profile"
    ),
    r"(create|Creating) new namespace|No permissions to creat": (
        "the kernel or the container allows no new namespace"
    ),
    r"Unknown option": "bubblewrap 0.4 or newer is needed",
    r"Errno (38|95)\]": "it needs Linux 5.13 or newer, with Landlock turned on",
}


@functools.cache
def why_not(isolation: Isolation) -> str | None:
    """Why an isolation does not work here, from trying it. None if it works."""
    if isolation is not Isolation.NONE and sys.platform != "linux":
        return "it needs Linux"
    if isolation is not Isolation.NONE and not os.path.exists("/proc/self/stat"):
        return "it needs /proc"
    if isolation is Isolation.BUBBLEWRAP and not shutil.which("bwrap"):
        return "bwrap is not installed; install the package bubblewrap"
    try:
        Sandbox(isolation).close()
    except GraderError as error:
        said = str(error).rpartition(" failed: ")[2]
        known = (remedy for sign, remedy in _REMEDIES.items() if re.search(sign, said))
        return "; ".join([said.rstrip("."), *known])
    return None


def best_isolation() -> Isolation:
    """The strongest isolation that works here, or the one that LABGRADER_SANDBOX names."""
    wanted = os.environ.get("LABGRADER_SANDBOX")
    if not wanted:
        isolating = (Isolation.BUBBLEWRAP, Isolation.LANDLOCK)
        return next((kind for kind in isolating if not why_not(kind)), Isolation.NONE)
    if wanted not in [kind.value for kind in Isolation]:
        raise InputError(f"LABGRADER_SANDBOX is {wanted!r}; use bubblewrap, landlock or none.")
    if reason := why_not(Isolation(wanted)):
        raise GraderError(f"LABGRADER_SANDBOX asks for {wanted}, which does not work: {reason}")
    return Isolation(wanted)
