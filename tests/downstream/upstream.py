"""Finds upstream releases that are newer than our patches, and mocks such releases."""

import json
import os
import sys
import tomllib
from pathlib import Path

from projects import WORK, Table, git_url, package, project, run, toml
from published import PATCHES, Patch

# Requirements that any compatible release of each replaced crate satisfies.
REQUIREMENTS = {
    f"crate{index}": {"package": patch.name, "version": patch.series} for index, patch in enumerate(PATCHES)
}


def find_newer_releases(directory: Path) -> list[str]:
    """Resolves the project in `directory` anew, and describes each patch whose version it does not select."""
    # By default the resolver would skip a release that needs a newer Rust.
    environment = os.environ | {"CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS": "allow"}
    run("cargo", "generate-lockfile", "--quiet", cwd=directory, env=environment)
    locked = tomllib.loads((directory / "Cargo.lock").read_text())["package"]
    messages = []
    for patch in PATCHES:
        versions = (entry["version"] for entry in locked if entry["name"] == patch.name)
        (newest,) = (version for version in versions if version.startswith(f"{patch.series}."))
        if newest != patch.version:
            messages.append(f"{patch.name} {newest} is published, and our patch is {patch.version}")
    return messages


def check() -> None:
    """Fails if the registry has a newer compatible release of a crate that we replace."""
    if messages := find_newer_releases(project("newest-releases", {"dependencies": REQUIREMENTS})):
        sys.exit("\n".join([*messages, "docs/releasing.md has the steps to match a release"]))
    print(f"all {len(PATCHES)} patches have the version of the newest compatible release")


def get_next_version(patch: Patch) -> str:
    return f"{patch.series}.{int(patch.version.rpartition('.')[2]) + 1}"


class MockRegistry:
    """A directory source that has the published crates, and takes new releases."""

    def __init__(self) -> None:
        self.directory = WORK / "mock-registry"
        # These bring in the dependencies that only a patched project has.
        simd_crates = {patch.ours: {"git": git_url()} for patch in PATCHES}
        source = project("mock-registry-source", {"dependencies": REQUIREMENTS | simd_crates})
        run("cargo", "vendor", "--quiet", self.directory, cwd=source)

    def publish_next_release(self, patch: Patch) -> str:
        """Adds an empty crate whose version follows that of `patch`, and returns that version."""
        version = get_next_version(patch)
        manifest = {"package": {"name": patch.name, "version": version, "edition": "2024"}}
        release = package(self.directory / f"{patch.name}-{version}", manifest)
        (release / ".cargo-checksum.json").write_text(json.dumps({"files": {}, "package": "0" * 64}))
        return version

    def create_project(self, name: str, dependencies: Table, typed: str = "") -> Path:
        """A new package that takes this registry for crates.io."""
        directory = project(name, {"dependencies": dependencies}, typed)
        sources = {"crates-io": {"replace-with": "mock"}, "mock": {"directory": str(self.directory)}}
        (directory / ".cargo").mkdir()
        (directory / ".cargo/config.toml").write_text(f"source = {toml(sources)}\n")
        return directory
