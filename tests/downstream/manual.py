"""Follows the manual's lines for Cargo.toml and for the shell as they are typed, with a git URL filled in."""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import upstream
from projects import (
    GIT_OPTIONS,
    ROOT,
    WORK,
    git_url,
    package,
    passing,
    project,
    run,
    write_manifest,
)
from published import PATCHES, series

MIGRATION = "docs/migration.md"
# Each of these has one block of dependencies and one of patches. The changelog may have any number.
GUIDES = ["README.md", MIGRATION]
PAGES = [*GUIDES, "CHANGELOG.md"]
PLACEHOLDER = "URL of this repository"
PATCH_HEADER = "[patch.crates-io]\n"
GUARD = "simd-ciphers-guard"
PATCHABLE = [(patch.name, patch.series) for patch in PATCHES]


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def manifest_blocks(page: str, header: str) -> list[str]:
    """The blocks that name this repository, and start with `header`. One with no header lists dependencies."""
    found = [block.replace(PLACEHOLDER, git_url()) for block in blocks(page, "toml") if PLACEHOLDER in block]
    found = [block if block.startswith("[") else "[dependencies]\n" + block for block in found]
    assert all(block.startswith(("[dependencies]\n", PATCH_HEADER)) for block in found), f"a block in {page}"
    found = [block for block in found if block.startswith(header)]
    assert page not in GUIDES or len(found) == 1, f"{page} has {len(found)} blocks that start with {header}"
    return found


def dependency_blocks() -> list[str]:
    return [block for page in PAGES for block in manifest_blocks(page, "[dependencies]")]


def whole_patch() -> str:
    """The migration page's block, which has every package."""
    (block,) = manifest_blocks(MIGRATION, PATCH_HEADER)
    return block


def split_guard(block: str) -> tuple[str, str]:
    """Splits a guide's block into its `[patch]` table and the guard's table."""
    index = block.index(f"[dev-dependencies.{GUARD}]")
    return block[:index], block[index:]


def list_patched_crates(block: str) -> set[tuple[str, str]]:
    """The name and the series of each line in the `[patch]` table of `block`."""
    lines = tomllib.loads(block)["patch"]["crates-io"].items()
    return {(line.get("package", key), line["version"]) for key, line in lines}


def shell(start: str, folder: Path) -> str:
    """Runs the migration page's commands that begin so."""
    (commands,) = (block for block in blocks(MIGRATION, "sh") if block.startswith(start))
    # With `CARGO_TERM_QUIET`, `cargo vendor` would not print its configuration.
    return passing(["bash", "-e", "-o", "pipefail", "-c", commands], folder)


def reached(folder: Path) -> dict[tuple[str, str], bool]:
    """Runs the documented check. For each crate that it lists and that we have a patch for, whether it is ours."""
    found = {}
    for line in shell("cargo tree", folder).splitlines():
        name, version, *_ = line.split()
        found[name, series(version.removeprefix("v"))] = git_url() in line
    return {key: found[key] for key in PATCHABLE if key in found}


def add(folder: Path, block: str) -> None:
    with (folder / "Cargo.toml").open("a") as manifest:
        manifest.write(block)


def check_patch_blocks() -> None:
    """Each block reaches the crates that it lists, and the check tells those from their other versions."""
    found = [block for page in PAGES for block in manifest_blocks(page, PATCH_HEADER)]
    # The guard is optional.
    found.append(split_guard(whole_patch())[0])
    for number, block in enumerate(found):
        folder = project(f"patch-block-{number}", {"dependencies": upstream.REQUIREMENTS})
        assert reached(folder) == dict.fromkeys(PATCHABLE, False)
        add(folder, block)
        listed = list_patched_crates(block)
        assert {crate for crate, ours in reached(folder).items() if ours} == listed, block
        assert block != whole_patch() or listed == set(PATCHABLE), "the migration page leaves a package out"


def check_old_lock_file() -> None:
    """The documented updates suffice for a lock file with old releases, and `zeroize` 1.8 can stay."""
    users = {
        "cipher": "0.5",
        "cpufeatures": "0.3",
        "crypto_secretbox": "0.1",
        "twofish": {"version": "0.7", "features": ["zeroize"]},
    }
    folder = project("old-lock-file", {"dependencies": users})
    old = {"cipher@0.5": "0.5.1", "cpufeatures@0.3": "0.3.0", "twofish@0.7": "0.7.0", "zeroize": "1.8.1"}
    for spec, version in old.items():
        run("cargo", "update", "--quiet", spec, f"--precise={version}", cwd=folder)
    add(folder, whole_patch())
    shell("cargo update cipher", folder)
    assert reached(folder) == {("salsa20", "0.10"): True, ("twofish", "0.7"): True}
    assert 'name = "zeroize"\nversion = "1.8.1"' in (folder / "Cargo.lock").read_text()
    passing(["cargo", "check"], folder)


def run_offline(directory: Path) -> subprocess.CompletedProcess[str]:
    """Loads every package of a project, with neither the network nor Cargo's cache."""
    environment = os.environ | {"CARGO_HOME": str(WORK / "empty-cargo-home")}
    command = "cargo", "metadata", "--format-version=1", "--offline"
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=False)


def check_vendoring() -> None:
    """Each guide's block builds offline after `cargo vendor`, in a project that uses only one of its lines."""
    for page, crate in zip(GUIDES, [("ctr", "0.10"), ("salsa20", "0.10")], strict=True):
        (block,) = manifest_blocks(page, PATCH_HEADER)
        directory = project(f"vendored-{crate[0]}", {"dependencies": dict([crate])}, block)
        shell("mkdir -p .cargo\ncargo vendor", directory)
        result = run_offline(directory)
        assert result.returncode == 0 and "was not used" not in result.stderr, result.stderr
        assert reached(directory) == {crate: True}


def check_vendoring_without_guard() -> None:
    """The control: unused lines break an offline build. Deleting them, as the migration page says, repairs it."""
    table, _ = split_guard(whole_patch())
    directory = project("vendored-without-guard", {"dependencies": {"ctr": "0.10"}}, table)
    configuration = run("cargo", "vendor", cwd=directory, capture_output=True, text=True).stdout
    (directory / ".cargo").mkdir()
    (directory / ".cargo/config.toml").write_text(configuration)
    assert "does not contain packages matching" in run_offline(directory).stderr
    manifest = directory / "Cargo.toml"
    text, line_count = re.subn(r"(?m)^(?!ctr ).* git = .*\n", "", manifest.read_text())
    assert line_count == len(PATCHES) - 1
    manifest.write_text(text)
    result = run_offline(directory)
    assert result.returncode == 0, result.stderr


def check_displacement() -> None:
    """With a newer upstream release of every crate, a patch is either used or reported by an error."""
    registry = upstream.MockRegistry()
    unpatched = registry.create_project("unpatched", upstream.REQUIREMENTS)
    assert upstream.find_newer_releases(unpatched) == []
    releases = {(patch.name, patch.series): registry.publish_next_release(patch) for patch in PATCHES}
    assert len(upstream.find_newer_releases(unpatched)) == len(PATCHES)

    # This project has locked the new releases, but does not require them.
    add(unpatched, whole_patch())
    run("cargo", "update", "--quiet", *(f"{name}@{version}" for name, version in PATCHABLE), cwd=unpatched)
    assert reached(unpatched) == dict.fromkeys(PATCHABLE, True)

    def create_user(name: str, version: str, block: str) -> Path:
        """A project with `block`, one of whose dependencies requires `version` of the crate `name`."""
        for stale in WORK / "dependency", WORK / "user":
            shutil.rmtree(stale, ignore_errors=True)
        dependency = package(WORK / "dependency", {"dependencies": {name: version}})
        return registry.create_project("user", {"dependency": {"path": str(dependency)}}, block)

    for page in GUIDES:
        (block,) = manifest_blocks(page, PATCH_HEADER)
        for crate in list_patched_crates(block):
            user = create_user(crate[0], releases[crate], block)
            result = subprocess.run(["cargo", "build"], cwd=user, capture_output=True, text=True, check=False)
            for expected in f"error: failed to select a version for `{crate[0]}`.", GUARD, "package `dependency":
                assert result.returncode != 0 and expected in result.stderr, f"{page}, {crate}: {result.stderr}"

    # The control: without the guard, Cargo accepts the release, and only the documented check shows that.
    crate = "ctr", "0.10"
    assert reached(create_user("ctr", releases[crate], split_guard(whole_patch())[0])) == {crate: False}
    # The guard does not constrain a crate for which it has no feature.
    (block,), crate = manifest_blocks("README.md", PATCH_HEADER), ("idea", "0.6")
    assert reached(create_user("idea", releases[crate], block)) == {crate: False}


def check_recovery() -> None:
    """Once our repository has matched a release that a project requires, the documented update takes the new patch."""
    repository = WORK / "newer-patches"
    run("git", "clone", "--quiet", git_url(), repository)
    (block,) = manifest_blocks("README.md", PATCH_HEADER)
    block = block.replace(git_url(), repository.as_uri())
    (patch,) = (patch for patch in PATCHES if patch.name == "ctr")
    version = upstream.get_next_version(patch)
    user = project("recovering", {"dependencies": {"ctr": patch.series}}, block)
    passing(["cargo", "fetch"], user)
    write_manifest(user, {"package": {"name": user.name, "edition": "2024"}, "dependencies": {"ctr": version}}, block)

    pattern = rf'(?m)^((ctr = . )?version = "=?){re.escape(patch.version)}"'
    for manifest in repository / "patch/ctr/Cargo.toml", repository / "patch/guard/Cargo.toml":
        text, line_count = re.subn(pattern, rf'\g<1>{version}"', manifest.read_text())
        assert line_count == 1, f"{manifest} has {line_count} lines with the version of ctr"
        manifest.write_text(text)
    run("git", *GIT_OPTIONS, "commit", "--quiet", "--all", "--message=Match ctr", cwd=repository)
    shell(f"cargo update {GUARD}", user)
    assert f"ctr v{version} ({repository.as_uri()}" in shell("cargo tree", user)


def check() -> None:
    check_patch_blocks()
    check_old_lock_file()
    check_vendoring()
    check_vendoring_without_guard()
    check_displacement()
    check_recovery()
