#!/usr/bin/env python3
"""Builds what a release is made of, for one platform, and prints the path of each file.

  wheel     the Python client, with the binary
  npm       the JavaScript client with the agents' extension, and a package that holds the binary
  archive   the binary, the extension and install.sh, for a machine with neither pip nor npm

The npm package needs tsc on PATH, and Node's types in extensions/node_modules.
"""

import argparse
import base64
import hashlib
import io
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from platform import libc_ver, machine
from shutil import which

PROJECT = Path(__file__).resolve().parents[1]
EXTENSION = PROJECT / "extensions/pi"
MANIFEST = json.loads((EXTENSION / "package.json").read_bytes())
NAME = MANIFEST["name"]
VERSION = tomllib.loads((PROJECT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
PROGRAMS = {"ctx", "ctx.exe", "command.js", "install.sh"}

# The contents of a package, by their paths in it.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Platform:
    """Node's names for a system and a processor, and the wheel's tag for both."""

    os: str
    cpu: str
    wheel_tag: str

    @property
    def npm_name(self) -> str:
        return f"{NAME}-{self.os}-{self.cpu}"


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux", "x64", "manylinux_2_{glibc}_x86_64"),
    "aarch64-unknown-linux-gnu": Platform("linux", "arm64", "manylinux_2_{glibc}_aarch64"),
    "x86_64-apple-darwin": Platform("darwin", "x64", "macosx_10_12_x86_64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64", "macosx_11_0_arm64"),
    "x86_64-pc-windows-msvc": Platform("win32", "x64", "win_amd64"),
}


@dataclass(frozen=True)
class Release:
    target: str
    binary: bytes
    folder: Path

    @property
    def platform(self) -> Platform:
        return PLATFORMS[self.target]

    @property
    def program(self) -> str:
        return "ctx.exe" if self.platform.os == "win32" else "ctx"


def wheel(release: Release) -> list[Path]:
    stem = f"{NAME.replace('-', '_')}-{VERSION}"
    # The newest version of the C library that the binary names is the oldest that it runs on.
    glibc = max(map(int, re.findall(rb"GLIBC_2\.(\d+)", release.binary)), default=17)
    tag = f"py3-none-{release.platform.wheel_tag.format(glibc=glibc)}"
    info = f"{stem}.dist-info"
    metadata = f"""\
Metadata-Version: 2.4
Name: {NAME}
Version: {VERSION}
Summary: The ctx context engine: its command, and a typed client
License-Expression: {MANIFEST["license"]}
License-File: LICENSE-APACHE
License-File: LICENSE-MIT
Requires-Python: >=3.11
Description-Content-Type: text/markdown

"""
    files = {
        **read(PROJECT / "extensions/python", "ctx_engine"),
        f"{stem}.data/scripts/{release.program}": release.binary,
        **within(f"{info}/licenses", licences()),
        f"{info}/METADATA": metadata.encode() + (PROJECT / "README.md").read_bytes(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    record = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    path = release.folder / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (0o100000 | mode(name)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return [path]


def npm(release: Release) -> list[Path]:
    """As with esbuild, npm picks the binary among optional dependencies, and runs no script."""
    platform = release.platform
    holder = {
        "name": platform.npm_name,
        "version": VERSION,
        "description": f"The binary of {NAME} for one platform",
        "license": MANIFEST["license"],
        "os": [platform.os],
        "cpu": [platform.cpu],
        **({"libc": ["glibc"]} if platform.os == "linux" else {}),
        "preferUnplugged": True,
    }
    main = {
        **{key: value for key, value in MANIFEST.items() if key not in ("private", "files")},
        "bin": {"ctx": "dist/command.js"},
        "exports": {".": "./dist/index.js", "./package.json": "./package.json"},
        "optionalDependencies": {it.npm_name: VERSION for it in PLATFORMS.values()},
    }
    # Node runs no TypeScript from a package. The agents do, so the extension stays as it is.
    with tempfile.TemporaryDirectory() as compiled:
        project = PROJECT / "extensions/tsconfig.client.json"
        run("tsc", "--project", str(project), "--outDir", str(Path(compiled, "dist")))
        client = read(Path(compiled), "dist")
    packages = [
        (holder, {f"bin/{release.program}": release.binary}),
        (main, {**extension(), **client, **read(PROJECT, "README.md")}),
    ]
    return [
        write_tar(
            release.folder / f"{manifest['name']}-{VERSION}.tgz",
            within("package", {**files, **licences(), "package.json": as_json(manifest)}),
        )
        for manifest, files in packages
    ]


def archive(release: Release) -> list[Path]:
    stem = f"ctx-{VERSION}-{release.target}"
    files = {
        f"bin/{release.program}": release.binary,
        **within("extension", extension()),
        **read(PROJECT, "install.sh", "README.md", "docs"),
        **licences(),
    }
    return [write_tar(release.folder / f"{stem}.tar.gz", within(stem, files))]


KINDS: dict[str, Callable[[Release], list[Path]]] = {"wheel": wheel, "npm": npm, "archive": archive}


def extension() -> Files:
    return read(EXTENSION, "package.json", *MANIFEST["files"])


def licences() -> Files:
    return read(PROJECT, "LICENSE-APACHE", "LICENSE-MIT")


def read(base: Path, *names: str) -> Files:
    """These files, and all that is in these folders, by their paths from the base."""
    paths = [path for name in names for path in [base / name, *sorted((base / name).rglob("*"))]]
    wanted = [path for path in paths if not path.is_dir() and "__pycache__" not in path.parts]
    return {path.relative_to(base).as_posix(): path.read_bytes() for path in wanted}


def within(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def as_json(value: object) -> bytes:
    return f"{json.dumps(value, indent=2)}\n".encode()


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def mode(name: str) -> int:
    """By name, since Windows keeps no such bits."""
    return 0o755 if name.rsplit("/")[-1] in PROGRAMS else 0o644


def write_tar(path: Path, files: Files) -> Path:
    with tarfile.open(path, "w:gz", compresslevel=6) as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), mode(name)
            tar.addfile(entry, io.BytesIO(data))
    return path


def run(program: str, *arguments: str) -> str:
    found = which(program) or sys.exit(f"package.py: {program} is not on PATH; install it")
    outcome = subprocess.run([found, *arguments], stdout=subprocess.PIPE, text=True, check=False)
    if outcome.returncode != 0:
        sys.exit(f"{outcome.stdout}package.py: {program} failed")
    return outcome.stdout.strip()


def own_target() -> str:
    """Without asking Rust, which is not needed to package a built binary."""
    cpu = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine().lower(), machine())
    systems = {"darwin": "apple-darwin", "win32": "pc-windows-msvc"}
    library = "gnu" if libc_ver()[0] == "glibc" else "other"
    return f"{cpu}-{systems.get(sys.platform, f'unknown-{sys.platform}-{library}')}"


def build(target_folder: Path, target: str) -> Path:
    manifest = f"--manifest-path={PROJECT / 'Cargo.toml'}"
    run("cargo", "build", "--locked", "--release", manifest, "--package=context-cli")
    return target_folder / "release" / ("ctx.exe" if "windows" in target else "ctx")


def main() -> None:
    target_folder = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target"))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", action="append", choices=KINDS, help="build just this kind")
    parser.add_argument("--binary", type=Path, help="package this ctx, and compile nothing")
    parser.add_argument("--target", choices=PLATFORMS, help="the platform of --binary")
    parser.add_argument("--out", type=Path, default=target_folder / "dist", help="[target/dist]")
    args = parser.parse_args()

    if MANIFEST["version"] != VERSION:
        parser.error(f"extensions/pi/package.json must have the version of Cargo.toml, {VERSION}")
    if args.target and not args.binary:
        parser.error("--target needs --binary; this script compiles only for its own machine")
    target = args.target or own_target()
    if target not in PLATFORMS:
        parser.error(f"there are no packages for {target}; use install.sh")
    binary = args.binary or build(target_folder, target)
    if not binary.is_file():
        parser.error(f"{binary} is no file; give the path of a built ctx")
    # A binary for another platform cannot be asked.
    if not args.target and run(str(binary.resolve()), "--version") != f"ctx {VERSION}":
        parser.error(f"{binary} is not ctx {VERSION}; build it again")

    args.out.mkdir(parents=True, exist_ok=True)
    release = Release(target, binary.read_bytes(), args.out.resolve())
    for kind in args.only or KINDS:
        print(*KINDS[kind](release), sep="\n")


if __name__ == "__main__":
    main()
