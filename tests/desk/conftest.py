import re
import threading
from contextlib import ExitStack

import pytest
from waitress.server import create_server
from werkzeug.test import Client

from labgrader.desk.app import open_desk
from labgrader.desk.state import Assistant
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.worklist import Share, key_of

from ..chromium import _context, browser, page  # noqa: F401


class Visitor:
    """Asks the desk as its own pages do, without a browser."""

    def __init__(self, desk, app):
        self.desk, self.app, self.client = desk, app, Client(app)
        self.root = f"/{app.token}/"

    def get(self, path=""):
        return self.client.get(self.root + path, follow_redirects=True)

    def post(self, path, **body):
        return self.client.post(self.root + path, headers={"Origin": "http://localhost"}, **body)

    def look(self, name, query=""):
        return self.get(f"hand-in-{key_of(name)}{query}").text

    def stamp(self, name):
        return re.search(r'data-stamp="([^"]*)"', self.look(name))[1]

    def decide(self, name, status=200, **fields):
        answer = self.post(f"hand-in-{key_of(name)}", json={"do": "mark", **fields})
        assert answer.status_code == status, answer.text
        return answer.json


@pytest.fixture
def visit():
    with ExitStack() as cleanup:

        def opened(path, who="Kim", **share):
            desk, app = open_desk(ClassFolder(path), Assistant(who=who, share=Share(**share)))
            cleanup.callback(desk.close)
            return Visitor(desk, app)

        yield opened


@pytest.fixture
def serve(visit):
    """Starts a desk on loopback, and returns its address."""
    servers = []

    def started(path, **options):
        app = visit(path, **options).app
        servers.append(server := create_server(app, host="127.0.0.1", port=0, threads=2))
        threading.Thread(target=server.run, daemon=True).start()
        return f"http://127.0.0.1:{server.effective_port}/{app.token}/"

    yield started
    for server in servers:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda s=server: s.asyncore.close_all(s._map))
