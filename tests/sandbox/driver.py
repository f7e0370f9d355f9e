"""A grader in small, to be run as another user: one JSON request a line, and one answer.

It needs the standard library and the sandbox package alone, so that any Python can run it.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

from labgrader.errors import GraderError
from labgrader.sandbox import Isolation, Launch, Limits, Process, Sandbox, run, why_not

WORLD = Path(__file__).parent
ISOLATION = Isolation(sys.argv[1])


class Driver:
    def __init__(self):
        shown = WORLD / "shown"
        self.box = Sandbox(ISOLATION, [shown], [shown / "deep" / "lab", shown / "key.txt"])

    def run(self, argv, limits=None, files=None, cwd="run"):
        files = {name: b"x" * size for name, size in (files or {}).items()}
        output = run(self.box, Launch(argv, Limits(**limits or {}), files, cwd=cwd))
        return {"text": output.text[-2000:], "stop": output.status.stop, "said": str(output.status)}

    def first_turn(self, argv):
        master, slave = os.openpty()
        process = Process(self.box, Launch(argv), master, master, [slave])
        text = b"".join(process._output([], process.limits, turns=True)).decode()
        process.close()
        return {"text": text, "stop": process.status.stop}

    def control(self, argv, cwd):
        """No sandbox, and a shell as the parent. Only the first line is waited for."""
        shell = ["sh", "-c", '"$@" 2>&1; exit', "sh", *argv]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen(shell, text=True, cwd=cwd, **streams) as process:
            return {"text": process.stdout.readline(), "code": process.wait()}

    def put(self, name):
        self.box.put({name: b"put"})
        return self.box.names("app")

    def get(self, name):
        return self.box.get(name) is not None

    def facts(self):
        return {"root": self.box.root, "pid": os.getpid(), "uid": os.getuid()}


print(json.dumps(why_not(ISOLATION)), flush=True)
driver = Driver()
for line in sys.stdin:
    verb, arguments = json.loads(line)
    try:
        answer = getattr(driver, verb)(**arguments)
    except GraderError as error:
        answer = {"error": str(error)}
        driver.box.close()
        driver = Driver()
    print(json.dumps(answer), flush=True)
driver.box.close()
