"""`labgrader serve`: mark in the browser."""

from __future__ import annotations

import logging
import os
import signal
import socket
import threading
import webbrowser
from pathlib import Path
from typing import Any

import click
from waitress.server import TcpWSGIServer, create_server

from labgrader.cli.shares import share_options
from labgrader.desk.app import LARGEST_REQUEST, open_desk
from labgrader.desk.guards import Guard
from labgrader.desk.state import Assistant
from labgrader.errors import GraderError, InputError
from labgrader.gradebook import ClassFolder, cases
from labgrader.gradebook.worklist import Share, key_of
from labgrader.text import plural

_HOST = "127.0.0.1"
_PORTS = range(20_000, 30_000)


@click.command("serve")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@share_options
@click.option("--port", type=click.IntRange(0, 65535), help="Default: a free port.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--lab", "lab_name", help="Where the lab is, if it has moved.")
@click.option("--no-sandbox", is_flag=True, help="Play programs even where no sandbox works.")
def command(
    directory: Path,
    who: str | None,
    port: int | None,
    no_browser: bool,
    lab_name: str | None,
    no_sandbox: bool,
    **share: Any,
) -> None:
    """Mark in the browser, in the class that `grade` wrote to DIR.

    The desk listens on this machine only, at a secret address, until Ctrl-C. Colleagues run their
    own on the same folder. Your name and your share can also be changed on its first page.
    """
    assistant = Assistant(
        who=(who or "").strip()[:100] or cases.current_user(), share=Share(**share)
    )
    desk, app = open_desk(ClassFolder(directory), assistant, lab_name, no_sandbox)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = _listening(app, port, directory)
    root = f"http://{_HOST}:{server.getsockname()[1]}"
    left = plural(desk.worklist.progress(assistant.share)[0], "case")
    click.echo(f"{left} open. The desk is at this address; whoever has it can change grades:")
    click.echo(f"{root}/{app.token}/\nCtrl-C stops it.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[root + app.ticket()], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.run()  # returns at Ctrl-C
    finally:
        desk.close()
    if desk.refresher.trouble:
        raise GraderError(desk.refresher.trouble)
    click.echo("Stopped. Every decision is saved.")


def _listening(app: Guard, port: int | None, directory: Path) -> TcpWSGIServer:
    """A class gets the same port each time if it can, since browsers keep drafts by port."""
    own = _PORTS[int(key_of(str(directory.resolve())), 16) % len(_PORTS)]
    for each in [own, 0] if port is None else [port]:
        try:
            listener = socket.create_server((_HOST, each))
        except OSError as error:
            refusal = error
        else:
            server = create_server(
                app, sockets=[listener], threads=8, max_request_body_size=LARGEST_REQUEST
            )
            assert isinstance(server, TcpWSGIServer)
            return server
    raise InputError(f"Port {each}: {os.strerror(refusal.errno or 0)}. Choose another with --port.")
