"""Which labgrader this is. A worker of any version must be able to answer, so this never moves."""

from __future__ import annotations

import functools

from labgrader.grading.keys import files_digest, grader_digest
from labgrader.grading.lab_files import files_in
from labgrader.spec.reading import BUNDLED
from labgrader.store import digest


@functools.cache
def code_version() -> str:
    """A digest of the grader and its labs: checkouts may differ under one version number."""
    return digest(grader_digest(), files_digest(BUNDLED, files_in(BUNDLED)))[:12]
