"""Answers requests, a line of JSON each way.

The requests and replies travel on private copies of the standard streams. What the student's code
reads is empty, and what it prints goes to a file, so it can never be taken for a reply.
"""

from __future__ import annotations

import ast
import builtins
import io
import json
import os
import signal
import sys

from . import loading, values, world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

_PRINTED_KEPT = 1 << 20


class _Screen(io.FileIO):
    """Standard output, which calls `overflow` when one request prints too much."""

    def __init__(self, limit: int, overflow: Callable[[], None]) -> None:
        super().__init__(1, "w", closefd=False)
        self._limit, self._overflow = limit, overflow

    def write(self, data: Any) -> int:
        if os.lseek(1, 0, os.SEEK_CUR) > self._limit:
            self._overflow()
        return super().write(data)


class Server:
    def __init__(self, cpu: float, output: int) -> None:
        self._cpu, self._output, self._pid = cpu, output, os.getpid()
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        printed = f"{os.environ['TMPDIR']}/.printed"
        os.dup2(os.open(printed, os.O_RDWR | os.O_CREAT | os.O_APPEND), 1)
        os.unlink(printed)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 2)
        self._names: dict[str, Any] = {"__name__": "__main__"}
        self._loaded: list[tuple[str, list[str], bool]] = []
        self._finish = world.prepare()
        signal.signal(signal.SIGPROF, lambda _, frame: self._give_up("cpu", frame))

    def serve(self) -> None:
        for line in self._requests:
            verb, *details = json.loads(line)
            screen = _Screen(self._output, lambda: self._give_up("output", sys._getframe()))
            sys.stdout = io.TextIOWrapper(screen, "utf-8", "replace", write_through=True)
            signal.setitimer(signal.ITIMER_PROF, self._cpu)
            reply = getattr(self, verb)(*details)
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._reply(reply)
        self._finish()
        os._exit(0)

    def _reply(self, reply: dict[str, Any]) -> None:
        if os.getpid() != self._pid:  # a child that the student's code forked
            os._exit(0)
        if sys.__stdout__ and not sys.__stdout__.closed:
            sys.__stdout__.flush()
        reply["printed"] = os.pread(1, _PRINTED_KEPT, 0).decode(errors="replace")
        os.ftruncate(1, 0)
        os.lseek(1, 0, os.SEEK_SET)
        self._replies.write(json.dumps(reply).encode() + b"\n")
        self._replies.flush()

    def _give_up(self, limit: str, frame: FrameType | None) -> None:
        """Ends the process, since an exception could be caught. The sandbox is the backstop."""
        signal.setitimer(signal.ITIMER_PROF, 0)
        while frame and not world.own_path(frame.f_code.co_filename):
            frame = frame.f_back
        place = frame and (
            world.own_path(frame.f_code.co_filename),
            frame.f_lineno or frame.f_code.co_firstlineno,
        )
        self._reply({"limit": limit, "place": place})
        os._exit(0)

    def survey(self, paths: list[str]) -> dict[str, Any]:
        """Which files do not compile. None of them is run."""
        broken = []
        for path in paths:
            try:
                loading.parse(world.SOURCES + path)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                problem = loading.describe(error)
                broken.append({**problem, "place": problem["place"] or (path, 1)})
        return {"problems": broken}

    def load(self, path: str, left_out: list[str], as_main: bool) -> dict[str, Any]:
        self._loaded.append((path, left_out, as_main))
        loading.left_out.update(left_out)
        loading.problems.clear()
        module = loading.load(path, as_main)
        for name, value in vars(module).items():
            # A demonstration's `list = [3, 1]` must not break the caller's `list(...)`.
            if not name.startswith("__") and (callable(value) or not hasattr(builtins, name)):
                self._names[name] = value
        return {"problems": loading.problems, "functions": loading.functions_in(module, path)}

    def run(self, source: str) -> dict[str, Any]:
        """Statements, as at Python's prompt. If the last is a call, its arguments are watched."""
        watched: list[tuple[Any, Any]] = []

        def watch(argument: Any) -> Any:
            watched.append((argument, values.encode(argument)))
            return argument

        self._names["__watch__"] = watch
        try:
            value = self._evaluate(ast.parse(source))
            reply = {"value": values.encode(value), "text": values.text_of(value)}
        except BaseException as error:
            reply = {"raised": loading.describe(error)}
        reply["arguments"] = [(before, values.encode(argument)) for argument, before in watched]
        return reply

    def count(self, sources: list[str], most_lines: int) -> dict[str, Any]:
        """Load the files anew, and run the sources. The value is each one's number of steps."""
        from . import counting

        counter = vars(builtins)[counting.NAME] = counting.Counter()
        loading.rewrite = counting.instrumented
        for name, module in list(sys.modules.items()):
            if world.own_path(getattr(module, "__file__", None) or ""):
                del sys.modules[name]
        for loaded in list(self._loaded):
            self.load(*loaded)
        steps: list[int] = []
        try:
            for source in sources:
                code = compile(counting.instrumented(ast.parse(source)), "<call>", "exec")
                steps.append(counter.count(code, self._names, most_lines))
        except counting.TooMany:
            steps.append(counter.steps)
        except BaseException as error:
            return {"value": values.encode(steps), "raised": loading.describe(error)}
        return {"value": values.encode(steps)}

    def _evaluate(self, tree: ast.Module) -> Any:
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "<call>", "exec", dont_inherit=True), self._names)
        if not isinstance(last, ast.Expr):
            return None
        if isinstance(call := last.value, ast.Call):
            call.args = [a if isinstance(a, ast.Starred) else _watched(a) for a in call.args]
            for keyword in call.keywords:
                keyword.value = _watched(keyword.value)
        expression = ast.fix_missing_locations(ast.Expression(last.value))
        return eval(compile(expression, "<call>", "eval", dont_inherit=True), self._names)


def _watched(argument: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name("__watch__", ast.Load()), [argument], []), argument)


def main() -> None:
    Server(float(sys.argv[1]), int(sys.argv[2])).serve()
