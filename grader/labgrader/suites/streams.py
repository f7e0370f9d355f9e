"""Giving a program other standard streams than the sandbox's one pipe."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from labgrader.sandbox import Launch, Sandbox
from labgrader.text import clip, decode

# Where a test's output, or a case's standard error, is kept for the evidence.
ASIDE = '"$TMPDIR/.aside"'


def with_streams(launch: Launch, redirections: str, env: Mapping[str, str] | None = None) -> Launch:
    """The launch with a shell's redirections applied. The program replaces the shell."""
    argv = ["/bin/sh", "-c", f'exec "$@" {redirections}', "sh", *launch.argv]
    return replace(launch, argv=argv, env={**launch.env, **(env or {})})


def set_aside(sandbox: Sandbox, most: int = 1500) -> str:
    """What the latest run has written to `ASIDE`, cut to `most` characters."""
    data = sandbox.get("tmp/.aside") or b""
    ends = data if len(data) < 100 * most else data[:most] + b"\n[...]\n" + data[-most:]
    return clip(decode(ends).strip("\n"), most)
