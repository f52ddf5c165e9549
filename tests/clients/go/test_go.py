import re
import shutil

from tests.interop.environment import server_environment
from tests.interop.toolchains import GO, go_binary, output_of
from tests.support.programs import require


async def test_its_own_tests_pass_with_a_real_server(tmp_path):
    tests = go_binary("liarsdice.test")
    async with server_environment(tmp_path) as variables:
        output = await output_of(tests, "-test.v", "-test.timeout=9m", cwd=GO, env=variables)
    assert "--- SKIP" not in output


async def test_the_example_plays_a_game_in_an_empty_project(server, tmp_path):
    """Follows the README's install steps, which copy the module's source."""
    go = require("go")
    module = tmp_path / "third_party" / "liarsdice"
    shutil.copytree(GO, module, ignore=shutil.ignore_patterns("build"))
    shutil.copy(GO / "example" / "main.go", tmp_path)
    for step in (
        ["mod", "init", "example.com/play"],
        ["mod", "edit", "-replace", "liarsdice=./third_party/liarsdice"],
        ["get", "liarsdice"],
    ):
        await output_of(go, *step, cwd=tmp_path)
    output = await output_of(go, "run", ".", server.address, cwd=tmp_path)
    assert re.fullmatch(r"(Round \d+: seat \d called seat \d\.\n){10,}Seat [123] wins\.\n", output)
