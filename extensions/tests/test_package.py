"""What scripts/package.py builds, installed away from the clone with no other ctx on PATH."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from registry import registry
from workspace import CLONE, Workspace, call, program

USERS = Path(__file__).with_name("users")
DEFINITION = "shop/cart.py:7-17"


@pytest.fixture(scope="module")
def dist(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(["strip", "-o", folder / "ctx", program("ctx")], check=True)
    package = [sys.executable, CLONE / "scripts/package.py", "--binary", folder / "ctx"]
    subprocess.run([*package, "--out", folder], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def registry_url(dist: Path) -> Iterator[str]:
    with registry(dist.glob("*.tgz")) as url:
        yield url


def as_user(space: Workspace) -> Path:
    """Puts the users' programs beside the project, and works from there."""
    space.project = space.project.parent
    shutil.copytree(USERS, space.project, dirs_exist_ok=True)
    return space.project


def test_the_wheel_gives_the_command_and_a_typed_client(pi_space: Workspace, dist: Path) -> None:
    folder = as_user(pi_space)
    python = folder / "venv/bin/python"
    pi_space.run(sys.executable, "-m", "venv", "--without-pip", "venv")
    pip = [sys.executable, "-m", "pip", "--python", python]
    pi_space.run(*pip, "install", "--no-index", *dist.glob("*.whl"))
    assert DEFINITION in pi_space.run("venv/bin/ctx", "--root=project", "ask", "total").stdout
    pi_space.run(python, "-W", "error", "python_user.py")
    pi_space.run("mypy", "--strict", "--python-executable", python, "python_user.py")


def test_npm_gives_the_command_and_a_typed_client(pi_space: Workspace, registry_url: str) -> None:
    folder = as_user(pi_space)
    pi_space.run("npm", "install", "--prefix=.", f"--registry={registry_url}", "ctx-engine")
    ctx = [str(folder / "node_modules/.bin/ctx"), "--root=project"]
    assert DEFINITION in pi_space.run(*ctx, "ask", "total").stdout
    assert pi_space.run(*ctx, "run", "--", "sh", "-c", "exit 7", check=False).returncode == 7
    assert "node_modules/ctx-engine" in pi_space.run(*ctx, "doctor", "--agent=pi").stdout
    pi_space.run("node", "node_user.mts")
    types = ["--types", "node", "--typeRoots", str(CLONE / "extensions/node_modules/@types")]
    pi_space.run("tsc", "--strict", "--noEmit", "--module", "nodenext", *types, "node_user.mts")

    shutil.rmtree(next(folder.glob("node_modules/ctx-engine-*")))
    assert "optional dependencies" in pi_space.run(*ctx, "ask", "total", check=False).stderr


def test_the_extension_brings_its_binary(space: Workspace, registry_url: str) -> None:
    space.env["npm_config_registry"] = registry_url
    if space.agent == "pi":
        space.run("pi", "install", "npm:ctx-engine")
    else:
        space.run("omp", "plugin", "install", "ctx-engine")
    doctor = call("bash", command=f"ctx doctor --agent {space.agent} | grep extension")
    checks = call("bash", command="python3 check.py")
    space.script(call("code_context", query="total"), checks, doctor)
    space.run(space.agent, *space.flags, "-p", "Fix the discount")
    request = space.requests()[-1]
    bundle, reduced, checked = request.results
    assert DEFINITION in bundle and "✓ extension" in checked
    assert "error: expected 9000, got 11000" in reduced and "ctx recall --run 1" in reduced
    assert "repository-exploration" in request.text


def test_the_archive_installs(pi_space: Workspace, dist: Path) -> None:
    pi_space.run("tar", "xf", *dist.glob("*.tar.gz"), "-C", pi_space.home)
    unpacked = next(pi_space.home.glob("ctx-*"))
    pi_space.run(unpacked / "install.sh")
    shutil.rmtree(unpacked)
    assert DEFINITION in pi_space.run("ctx", "ask", "total").stdout
    assert "✓ extension" in pi_space.run("ctx", "doctor", "--agent=pi").stdout
