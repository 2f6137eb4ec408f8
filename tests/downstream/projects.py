"""Makes and runs cargo projects that use ours, in a folder outside the checkout."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# A table of TOML or JSON.
Table = dict[str, Any]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TARGET = ROOT / "target/downstream"
# The versions that a new project starts from. `run pin` writes it.
PINS = HERE / "versions.lock"
# What git needs to commit, whatever the user's configuration.
GIT_OPTIONS = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
WORK = Path(tempfile.mkdtemp(prefix="simd-ciphers-"))
atexit.register(shutil.rmtree, WORK)
os.environ.update(CARGO_TARGET_DIR=str(TARGET), CARGO_PROFILE_DEV_DEBUG="false", CARGO_INCREMENTAL="0")


def run(*command: object, **options: Any) -> subprocess.CompletedProcess[Any]:
    return subprocess.run([str(word) for word in command], check=True, **options)


def output(*command: object, **options: Any) -> str:
    return str(run(*command, stdout=subprocess.PIPE, text=True, **options).stdout)


def passing(command: list[str], folder: Path) -> str:
    """The standard output of a command that must succeed. Its messages are shown only if it fails."""
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def toml(value: object) -> str:
    """A value in TOML's inline form. Python's library only reads TOML."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def write_manifest(folder: Path, manifest: Table, typed: str = "") -> None:
    """`typed` is text to put at the end, as a user would."""
    lines = [f"{key} = {toml(value)}\n" for key, value in manifest.items()]
    (folder / "Cargo.toml").write_text("".join(lines) + typed)


def package(folder: Path, manifest: Table, library: str = "", typed: str = "") -> Path:
    """A new package, named after its folder."""
    (folder / "src").mkdir(parents=True)
    (folder / "src/lib.rs").write_text(library)
    about = {"name": folder.name, "edition": "2024"}
    # Most of these packages have dependencies and no code.
    lints = {"cargo": {"unused_dependencies": "allow"}}
    defaults = {"package": about, "lib": {"test": False, "doctest": "```" in library}, "lints": lints}
    write_manifest(folder, defaults | manifest, typed)
    return folder


def project(name: str, manifest: Table, typed: str = "") -> Path:
    """A new package that stands alone."""
    shutil.copy(PINS, package(WORK / name, manifest, typed=typed) / "Cargo.lock")
    return WORK / name


def packages(folder: Path, *options: str) -> list[Table]:
    """What cargo knows of each package in a project, with the `folder` of its source."""
    command = "cargo", "metadata", "--quiet", "--format-version=1", "--filter-platform=host-tuple"
    listing = json.loads(output(*command, *options, cwd=folder))
    return [entry | {"folder": Path(entry["manifest_path"]).parent} for entry in listing["packages"]]


@functools.cache
def our_crates() -> dict[str, Table]:
    """The packages that we publish."""
    crates = {entry["name"]: entry for entry in packages(ROOT, "--no-deps") if entry["publish"] != []}
    assert len(crates) == len(list(ROOT.glob("crates/*/Cargo.toml"))) > 0, f"the published crates are {list(crates)}"
    return crates


def executables(folder: Path, *command: str) -> list[Table]:
    """Runs a cargo command that builds, and returns its message about each program."""
    lines = output("cargo", *command, "--quiet", "--message-format=json-render-diagnostics", cwd=folder)
    return [message for message in map(json.loads, lines.splitlines()) if message.get("executable")]


@functools.cache
def git_url() -> str:
    """A repository that holds the working tree. The same files make the same commit."""
    repository = TARGET / "simd-ciphers.git"
    shutil.rmtree(repository, ignore_errors=True)
    run("git", "init", "--quiet", "--bare", "--initial-branch=main", repository)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", *GIT_OPTIONS]
    run(*git, "add", "--all", cwd=ROOT)
    dates = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2020-01-01T00:00:00Z")
    run(*git, "commit", "--quiet", "--message=Working tree", cwd=ROOT, env=os.environ | dates)
    return repository.as_uri()
