"""Giving a program other standard streams than the sandbox's one pipe."""

from __future__ import annotations

from dataclasses import replace

from labgrader.sandbox import Launch, Sandbox
from labgrader.text import clip, decode

# Where a test's output, or a case's standard error, is kept for the evidence.
ASIDE = '"$TMPDIR/.aside"'


def with_streams(launch: Launch, redirections: str) -> Launch:
    """The launch with a shell's redirections applied. The program replaces the shell."""
    return replace(launch, argv=["/bin/sh", "-c", f'exec "$@" {redirections}', "sh", *launch.argv])


def with_deep_stack(launch: Launch) -> Launch:
    """The launch with half of its memory as its stack, where the machine allows that."""
    script = f'ulimit -s {launch.limits.memory * 512} 2>/dev/null; exec "$@"'
    return replace(launch, argv=["/bin/sh", "-c", script, "sh", *launch.argv])


def set_aside(sandbox: Sandbox, most: int = 1500) -> str:
    """What the latest run has written to `ASIDE`, cut to `most` characters."""
    data = sandbox.get("tmp/.aside") or b""
    ends = data if len(data) < 100 * most else data[:most] + b"\n[...]\n" + data[-most:]
    return clip(decode(ends).strip("\n"), most)
