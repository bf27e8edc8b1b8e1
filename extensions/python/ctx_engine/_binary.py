"""Finds the `ctx` that pip installed with this package."""

from importlib import metadata
from pathlib import Path


def find_binary() -> str:
    """The bundled binary, whether or not its environment is active, or else the one on PATH."""
    try:
        files = metadata.files("ctx-engine") or []
    except metadata.PackageNotFoundError:
        files = []
    paths = (Path(file.locate()) for file in files if file.name in ("ctx", "ctx.exe"))
    return next((str(path.resolve()) for path in paths if path.is_file()), "ctx")
