"""The extension as `npm pack` ships it, installed away from the clone."""

import shutil
import tarfile
from pathlib import Path

from workspace import CLONE, EXTENSION, Workspace, call


def pack(space: Workspace) -> Path:
    """Packs a copy, which is then removed, so that nothing can be loaded from where it was."""
    clone = space.home / "clone"
    shutil.copytree(EXTENSION, clone / "extensions/pi", symlinks=True)
    for licence in CLONE.glob("LICENSE-*"):
        shutil.copy(licence, clone)
    space.run("npm", "pack", clone / "extensions/pi", "--offline", "--pack-destination", space.home)
    shutil.rmtree(clone)
    return next(space.home.glob("*.tgz"))


def test_the_tarball_is_whole_and_works_in_pi(pi_space: Workspace) -> None:
    tarball = pack(pi_space)
    with tarfile.open(tarball) as archive:
        packed = {name.removeprefix("package/") for name in archive.getnames()}
    own = {str(file.relative_to(EXTENSION)) for file in EXTENSION.rglob("*") if file.is_file()}
    assert packed == own | {"LICENSE-APACHE", "LICENSE-MIT"}

    pi_space.provide_ctx()
    pi_space.env["npm_config_offline"] = "true"
    pi_space.run("pi", "install", f"npm:ctx-extension@file:{tarball}")
    pi_space.script(call("code_context", query="total"), call("bash", command="python3 check.py"))
    pi_space.run("pi", *pi_space.flags, "-p", "Fix the discount")
    request = pi_space.requests()[-1]
    bundle, reduced = request.results
    assert "shop/cart.py:7-17" in bundle
    assert "error: expected 9000, got 11000" in reduced and "ctx recall --run 1" in reduced
    for skill in ("code-review", "debugging", "feature-development", "repository-exploration"):
        assert f"ctx-extension/skills/{skill}/SKILL.md" in request.text
