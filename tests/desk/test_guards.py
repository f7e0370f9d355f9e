"""The real command, asked over loopback by those who should get nothing."""

import http.client
import json
import re
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from labgrader.gradebook import ClassFolder
from labgrader.gradebook.worklist import key_of

from ..gradebook.made_up import graded, grades, run
from .made import unclear

PASS = json.dumps({"do": "mark", "check": "game/rules", "verdict": "pass"})
# What Windows lacks cannot be imported, and the browser only tells what it was given.
START = """
import sys, webbrowser
sys.modules.update(dict.fromkeys(["pexpect", "pty", "termios", "resource", "labgrader.sandbox"]))
webbrowser.open = lambda address: print("opened", address, flush=True)
from labgrader.cli import main
main()
"""


class Served:
    def __init__(self, path):
        self.path = graded(path / "class", unclear("a")).path
        (path / "secret.txt").write_text("outside")
        (self.path / "report/link.html").symlink_to(path / "secret.txt")
        command = [sys.executable, "-c", START, "serve", self.path, "--who", "Kim"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        said = "".join(self.process.stdout.readline() for _ in range(4))
        (self.port, self.root), (_, self.ticket) = re.findall(r"http://127.0.0.1:(\d+)(\S+)", said)
        self.origin = f"http://127.0.0.1:{self.port}"

    def ask(self, path, body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", int(self.port))) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
        return response


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    served = Served(tmp_path_factory.mktemp("served"))
    with served.process:
        yield served
        served.process.terminate()


def test_it_listens_on_loopback_only(served):
    with open("/proc/net/tcp") as table:
        listening = [row[1] for row in map(str.split, table) if row[3] == "0A"]
    port = f":{int(served.port):04X}"
    assert [address for address in listening if address.endswith(port)] == [f"0100007F{port}"]


def test_nothing_is_shown_without_the_token(served):
    assert served.ask(served.root).status == 200
    for path in "/", "/report.html", "/%C3%A5/", served.root[:-2] + "/", served.root[:-1] + "x/":
        refused = served.ask(path)
        assert refused.status == 403 and served.root[1:-1] not in refused.text


def test_the_address_given_to_the_browser_works_once(served):
    assert served.root[1:-1] not in served.ticket
    assert served.ask(served.ticket).headers["Location"] == served.root
    assert served.ask(served.ticket).status == 403


def test_another_host_is_refused_and_a_tunnel_is_not(served):
    for host in "example.org", f"127.0.0.1.example.org:{served.port}", "":
        assert served.ask(served.root, Host=host).status == 403
    assert served.ask(served.root, Host="localhost:9000").status == 200


@pytest.mark.parametrize("origin", [None, "null", "http://example.org", "http://127.0.0.1:1"])
def test_another_page_cannot_decide(served, origin):
    headers = {"Origin": origin} if origin else {}
    assert served.ask(f"{served.root}hand-in-{key_of('a')}", PASS, **headers).status == 403
    assert not ClassFolder(served.path).history("a")


def test_no_file_is_served_by_its_path(served):
    paths = "report/../../secret.txt", "report/..%2f..%2fsecret.txt", "report/link.html"
    for path in (*paths, "class.json", "results/a.json", "report/%00", "hand-in-a"):
        answer = served.ask(served.root + path)
        assert answer.status == 404 and "outside" not in answer.text


def test_a_page_cannot_be_framed_or_run_other_scripts(served):
    policy = served.ask(served.root).headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy
    assert re.search(r"script-src( 'sha256-[^']+')+$", policy)


def test_a_broken_or_huge_body_is_refused(served):
    path = f"{served.root}hand-in-{key_of('a')}"
    assert "Invalid JSON" in served.ask(path, b"\xff{", Origin=served.origin).text
    assert served.ask(path, b"x", Origin=served.origin, **{"Content-Length": 1 << 30}).status == 413


def test_when_it_is_stopped_the_table_has_the_last_decision(served):
    served.ask(f"{served.root}hand-in-{key_of('a')}", PASS, Origin=served.origin)
    served.process.terminate()
    assert served.process.wait(60) == 0 and grades(served.path) == {"a": "10"}


def test_what_cannot_be_served_is_said(tmp_path):
    assert "not a graded class" in run("serve", tmp_path, code=2)
    graded(tmp_path, unclear("a"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in run("serve", tmp_path, "--port", taken.getsockname()[1], code=2)
