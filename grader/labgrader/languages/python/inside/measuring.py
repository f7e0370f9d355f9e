"""Line coverage. Each run saves its own file, and `main` reports on them all."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable

import coverage

from . import world

_DATA = f"{world.APP}/measured/lines"


def start() -> Callable[[], None]:
    suffix = f"{os.getpid()}-{time.time_ns()}"  # random numbers are the same in every run
    meter = coverage.Coverage(_DATA, suffix, config_file=False, include=[world.SOURCES + "*"])
    meter.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer"])
    meter.start()
    return meter.save


def main() -> None:
    meter = coverage.Coverage(_DATA, config_file=False)
    if os.path.isdir(os.path.dirname(_DATA)):
        meter.combine(keep=True)
    # A file that was never loaded belongs to another task.
    loaded = meter.get_data()
    paths = [path for path in sys.argv[1:] if loaded.lines(world.SOURCES + path)]
    print(json.dumps({path: meter.analysis2(world.SOURCES + path)[3] for path in paths}))
