"""Graders of each kind of user, in a folder that every user can reach.

The stand-in files are open to all, so that nothing but the sandbox protects them.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import labgrader

HERE = Path(__file__).parent
DOCKER = (
    *("chown", "dac_override", "fowner", "fsetid", "kill", "setgid", "setuid", "setpcap"),
    *("net_bind_service", "net_raw", "sys_chroot", "mknod", "audit_write", "setfcap"),
)
BECOME = {
    "root": [],
    "root without ptrace": ["setpriv", "--bounding-set=-sys_ptrace"],
    "root in docker": ["setpriv", "--bounding-set=-all,+" + ",+".join(DOCKER)],
    "user": ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"],
}
SANDBOXES = [
    f"{isolation} as {who}"
    for isolation in ("bubblewrap", "landlock")
    for who in BECOME
    if (isolation, who) != ("bubblewrap", "root in docker")
]


class Grader:
    def __init__(self, world, setting):
        self.isolation, _, self.who = setting.partition(" as ")
        self.probe = str(world / "shown" / "probe")
        command = [sys.executable]
        if os.geteuid() == 0:
            command = [*BECOME[self.who], "/usr/bin/python3" if self.who == "user" else command[0]]
            if not all(shutil.which(program) for program in (command[0], command[-1])):
                pytest.skip("needs setpriv and the system's python3")
        elif self.who != "user":
            pytest.skip("needs root")
        self.process = subprocess.Popen(
            [*command, "-S", str(world / "driver.py"), self.isolation],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={"PATH": os.environ["PATH"], "TMPDIR": str(world / "scratch"), "TOKEN": "made-up"},
            cwd="/",
        )
        if reason := json.loads(self.process.stdout.readline()):
            self.close()
            pytest.skip(reason)

    def tell(self, verb, **arguments):
        print(json.dumps([verb, arguments]), file=self.process.stdin, flush=True)

    def ask(self, verb, **arguments):
        self.tell(verb, **arguments)
        return json.loads(self.process.stdout.readline())

    def attempt(self, *words, **limits):
        return self.ask("run", argv=[self.probe, *map(str, words)], limits=limits)

    def shell(self, script, **more):
        return self.ask("run", argv=["sh", "-c", script], **more)["text"]

    def close(self):
        self.process.stdin.close()
        self.process.stdout.close()
        self.process.wait()


@pytest.fixture(scope="session")
def world():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        world, package = Path(name), Path(labgrader.__file__).parent
        shutil.copytree(package / "sandbox", world / "labgrader" / "sandbox")
        for file in ("atomic.py", "errors.py", "store.py"):
            shutil.copy(package / file, world / "labgrader")
        (world / "labgrader" / "__init__.py").touch()
        shutil.copy(HERE / "driver.py", world)
        for path in (
            *("lab/lab.yaml", "lab/reference/model.h", "class/neighbour/main.h"),
            *("shown/deep/lab/lab.yaml", "shown/deep/tool.txt", "shown/key.txt"),
        ):
            (world / path).parent.mkdir(parents=True, exist_ok=True)
            (world / path).write_text("#define ANSWER 42\n")
        (world / "scratch").mkdir()
        compile_probe = ["gcc", "-w", "-pthread", HERE / "probe.c", "-o", world / "shown" / "probe"]
        subprocess.run(compile_probe, check=True)
        subprocess.run(["chmod", "-R", "a+rX", world], check=True)
        (world / "scratch").chmod(0o1777)
        yield world


@pytest.fixture(scope="session")
def grader_for(world):
    """One for each setting, shared by the tests."""
    graders = {}

    def shared(setting):
        if setting not in graders:
            graders[setting] = Grader(world, setting)
        return graders[setting]

    yield shared
    for grader in graders.values():
        grader.close()


@pytest.fixture(params=SANDBOXES)
def grader(request, grader_for):
    return grader_for(request.param)


@pytest.fixture(
    params=[*(s for s in SANDBOXES if s.endswith(("root", "user"))), "none as user", "none as root"]
)
def limited(request, grader_for):
    """Limits hold without a sandbox too."""
    return grader_for(request.param)


@pytest.fixture
def doomed(world, limited):
    """A grader of its own, to be killed."""
    grader = Grader(world, f"{limited.isolation} as {limited.who}")
    yield grader
    grader.close()


@pytest.fixture
def outside(world):
    """An empty folder that anybody may write in."""
    folder = Path(tempfile.mkdtemp(dir=world))
    folder.chmod(0o777)
    return folder
