"""Keeping grades.csv and the report on disk up to date, without making a decision wait for it."""

from __future__ import annotations

import threading
from pathlib import Path

from labgrader.errors import GraderError, InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.publishing import refresh

_PAUSE = 3.0  # seconds without a decision


class Refresher:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._timer: threading.Timer | None = None
        self._arming, self._writing = threading.Lock(), threading.Lock()
        self._is_behind = False
        self.trouble = ""  # why the last try failed

    def soon(self) -> None:
        with self._arming:
            self._is_behind = True
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(_PAUSE, self._publish)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        """Publish now what is still to be published."""
        with self._arming:
            if self._timer:
                self._timer.cancel()
        self._publish()

    def _publish(self) -> None:
        with self._writing:
            if not self._is_behind:
                return
            self._is_behind = False
            try:
                refresh(ClassFolder(self._path))
                self.trouble = ""
            except (InputError, GraderError) as error:
                self._is_behind = True
                self.trouble = f"The decisions are saved, but grades.csv is behind them: {error}"
