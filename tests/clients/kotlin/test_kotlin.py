import re
import shutil

from tests.interop.environment import server_environment
from tests.interop.toolchains import KOTLIN, QUICK_JVM, kotlin_build, kotlin_command, output_of
from tests.support.programs import require


async def test_its_own_tests_pass_with_a_real_server(tmp_path):
    junit = kotlin_command("org.junit.runner.JUnitCore")
    files = sorted(KOTLIN.glob("src/test/kotlin/liarsdice/*Test.kt"))
    count = sum(file.read_text().count("@Test") for file in files)
    classes = [f"liarsdice.{file.stem}" for file in files]
    async with server_environment(tmp_path) as variables:
        output = await output_of(*junit, *classes, cwd=KOTLIN, env=variables)
    assert f"OK ({count} tests)" in output


async def test_the_example_plays_a_game_in_an_empty_project(server, tmp_path):
    """Maven installs the jar, with the pom inside it, in its local repository."""
    jar = kotlin_build("liarsdice-kotlin-1.0.0.jar")
    project = tmp_path / "play"
    shutil.copytree(KOTLIN / "example", project, ignore=shutil.ignore_patterns("target"))
    output = await output_of(
        *[require("mvn"), "--batch-mode", "--quiet"],
        *["org.apache.maven.plugins:maven-install-plugin:3.2.0:install-file", f"-Dfile={jar}"],
        *["kotlin:compile", "exec:exec", f"-Dserver={server.address}"],
        cwd=project,
        env={"MAVEN_OPTS": " ".join(QUICK_JVM)},
    )
    assert re.search(r"(Round \d+: seat \d called seat \d\.\n){10,}Seat [123] wins\.\n", output)
