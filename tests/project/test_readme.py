"""The README's examples run unchanged, apart from the port."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import serving
from tests.support.programs import ROOT, require


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("readme")) as server:
        yield server.address


def example(language, address):
    (block,) = re.findall(f"```{language}\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert "127.0.0.1:50051" in block
    return block.replace("127.0.0.1:50051", address)


def test_the_game_in_python(address):
    printed = subprocess.check_output([sys.executable, "-c", example("python", address)], text=True)
    assert printed in ("Seat 1 wins\n", "Seat 2 wins\n")


def test_the_walk_with_grpcurl(address):
    path = f"{Path(require('grpcurl')).parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(
        [require("bash"), "-ec", example("bash", address)],
        env=os.environ | {"PATH": path},
        text=True,
    )
    replies = json.loads("[" + printed.replace("}\n{", "},{") + "]")
    views = [reply["view"] for reply in replies]
    assert len(views[0]["you"]["dice"]) == 5
    calls = [view.get("last_reveal", {}).get("call") for view in views]
    assert calls == [None, None, "CALL_SPOT_ON", "CALL_SPOT_ON", "CALL_LIAR"]
