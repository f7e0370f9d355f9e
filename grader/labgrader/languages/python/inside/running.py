"""Running a file as a program on the terminal."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes 3 ms longer to import
import os
import sys

from . import world


def main() -> None:
    del sys.argv[0]
    finish = world.prepare()

    def end_by(number: int, _: object = None) -> None:
        finish()
        _signal.signal(number, _signal.SIG_DFL)
        os.kill(os.getpid(), number)

    _signal.signal(_signal.SIGHUP, end_by)
    world.import_beside(sys.argv[0])
    folders = sys.argv[0].split("/")[:-1]
    path, sys.argv[0] = world.SOURCES + sys.argv[0], os.path.basename(sys.argv[0])
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    # So that relative imports work, as they do under `python -m`.
    module.__package__ = ".".join(folders) if all(map(str.isidentifier, folders)) else folders[-1]
    try:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        exec(code, vars(module))
    except Exception as error:
        _print_traceback(error)
        end_by(_signal.SIGUSR2)  # status 1 would not tell a crash from exit(1)
    finally:
        finish()


def _print_traceback(error: Exception) -> None:
    sys.path[:] = [folder for folder in sys.path if not folder.startswith(world.SOURCES)]
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(world.APP)]
    if not sys.stdout.closed:
        sys.stdout.flush()
    os.write(2, "".join(report.format()).replace(world.SOURCES, "").encode(errors="replace"))
