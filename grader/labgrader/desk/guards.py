"""The desk answers only its own pages.

The token begins every path, and is in no cookie: a cookie would also go to other ports.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from typing import TYPE_CHECKING

from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIApplication, WSGIEnvironment

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")  # any port, for tunnels
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


class Guard:
    """Lets a request through to `app` only with the right Host, Origin and token."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.token = secrets.token_urlsafe(18)
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """A path that leads in once. Other users can read the command that starts a browser."""
        path = f"/{secrets.token_urlsafe(18)}"
        self._tickets.add(path)
        return path

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        request = Request(environ, shallow=True)
        _, first, slash_and_rest = re.split("([^/]*)", request.path[1:], maxsplit=1)
        refusal = _refusal(request)
        has_token = secrets.compare_digest(first.encode(), self.token.encode())
        if not refusal and has_token and slash_and_rest:
            path = environ["PATH_INFO"].lstrip("/").removeprefix(self.token)
            return self._app({**environ, "SCRIPT_NAME": f"/{first}", "PATH_INFO": path}, start)
        if not refusal and (has_token or request.path in self._tickets):
            self._tickets.discard(request.path)
            response = redirect(f"/{self.token}/")
        else:
            refusal = refusal or "Open the whole address that `labgrader serve` printed."
            response = Response(f"Refused. {refusal}\n", 403, mimetype="text/plain")
        response.headers.update(HEADERS)
        return response(environ, start)


def _refusal(request: Request) -> str:
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not _LOOPBACK.fullmatch(host):
        return "The desk answers only at 127.0.0.1 or localhost."
    is_reading = request.method in ("GET", "HEAD")
    if origin != f"http://{host}" and not (origin is None and is_reading):
        return "The desk answers only its own pages."
    return ""
