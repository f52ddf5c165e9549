"""Runs the programs that `make build-typescript` compiles."""

import subprocess

import pytest

from tests.support.programs import ROOT, require

PACKAGE = ROOT / "clients" / "typescript"


def node(script, *flags):
    """Returns the command that runs a compiled example or test."""
    program = require("node")
    if not (PACKAGE / "build" / ".built").exists():
        pytest.fail("the TypeScript client is not built: run `make build-typescript`")
    return [program, *flags, str(PACKAGE / "build" / script)]


def run(command, **options):
    """Returns the output of a command, which must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=500, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
