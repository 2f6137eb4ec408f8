"""Other people's tests and our own programs, on our crates.

They are all members of one workspace, so that each dependency is built once. It is patched from a
git URL, with the block of docs/migration.md.
"""

import random
import re
import shutil
import subprocess
import textwrap
import tomllib
from pathlib import Path

import gnupg
import manual
from projects import (
    HERE,
    PINS,
    WORK,
    Table,
    executables,
    git_url,
    our_crates,
    output,
    package,
    passing,
    run,
    toml,
    write_manifest,
)
from published import GENERATIONS, USERS, Patch, features, replaced, sources

FOLDER = WORK / "workspace"
# Where the tests' time goes: a million CAST5 key schedules, and the password hashes.
OPTIMISED = ["blowfish-simd", "cast5-simd", "salsa2012-simd", "yescrypt"]
# Tests that read files which are not in the published crate, by their program.
UNPUBLISHED_FILES = {"xts-mode-encryption": ["_file_"]}
# For code that is not ours.
NO_WARNINGS = {"rust": {"warnings": "allow"}, "cargo": {"default": "allow"}}


def add_replaced_crates_tests(name: str, patches: list[Patch], dependencies: Table, with_tests: bool = True) -> None:
    """A member with the examples and the tests that the replaced crates were published with."""
    tests, library = [], ""
    for patch in patches:
        crate = replaced(patch)
        for target in crate["targets"]:
            if target["kind"] == ["test"]:
                tests.append({"name": f"{patch.name}-{target['name']}", "path": target["src_path"]})
        docs = re.findall(r"^//!(.*)", (crate["folder"] / "src/lib.rs").read_text(), re.MULTILINE)
        library += "".join(f"///{line}\n" for line in docs) + f"pub mod about_{patch.name.replace('-', '_')} {{}}\n"
        for needed in crate["dependencies"]:
            if not needed["optional"] and all(needed["name"] != other.name for other in patches):
                entry = dependencies.setdefault(needed["name"], {"version": needed["req"], "features": []})
                entry["features"] += needed["features"]
    assert tests, f"{name} found no published tests"
    package(
        FOLDER / name,
        {"dependencies": dependencies, "test": tests if with_tests else [], "lints": NO_WARNINGS},
        library,
    )


def add_ours() -> None:
    """The members that use our crates by the routes that the manual gives."""
    for generation, patches in GENERATIONS.items():
        dependencies = {patch.name: {"version": f"={patch.version}", "features": features(patch)} for patch in patches}
        add_replaced_crates_tests(f"patched-{generation}", patches, dependencies)

    ciphers = [patch for patch in GENERATIONS["05"] if patch.ours != "modes-simd"]
    renamed = {patch.name: {"package": patch.ours, "git": git_url(), "features": features(patch)} for patch in ciphers}
    renamed["rand_hc"]["features"] = ["rand_core"]
    # The patches re-export these very types, so the tests would only run twice.
    add_replaced_crates_tests("renamed", ciphers, renamed, with_tests=False)

    for number, block in enumerate(manual.dependency_blocks()):
        package(FOLDER / f"dependency-block-{number}", {}, typed=block)
    (block,) = (block for block in manual.blocks(manual.MIGRATION, "toml") if "crypto_secretbox" in block)
    examples = "".join(f"```\n{code}```\n" for code in manual.blocks(manual.MIGRATION, "rust"))
    package(FOLDER / "examples", {}, textwrap.indent(examples, "//! "), typed=block)
    # The workspace's root has no `[package]`, so the guard goes in a member.
    package(FOLDER / "guarded", {}, typed=manual.split_guard(manual.whole_patch())[1])


def add_generic_code() -> None:
    """For each cipher crate and for the modes, a member that imports it alone. It only has to compile."""
    for name, crate in our_crates().items():
        if name.endswith("-simd"):
            kinds = [kind for kind in ("block", "stream") if f"{kind}-cipher" in crate["keywords"]]
            files = ["block", "stream", "modes"] if name == "modes-simd" else kinds
            assert files, f"the keywords of {name} do not say what kind of cipher it is"
            library = "".join(
                f"#[path = {toml(str(HERE / 'generic' / f'{file}.rs'))}]\npub mod {file};\n" for file in files
            )
            package(
                FOLDER / f"generic-{name}", {"dependencies": {"ours": {"package": name, "git": git_url()}}}, library
            )


def keep_unit_tests(folder: Path, filters: tuple[str, ...]) -> None:
    """Compiles the tests out of each module that no filter names. That spares most of a large crate's build."""
    for file in folder.glob("src/**/*.rs"):
        module = "::".join(file.relative_to(folder / "src").with_suffix("").parts).removesuffix("::mod")
        if not any(name.startswith(f"{module}::") for name in filters):
            source = file.read_text().replace("#[test]", "#[cfg(false)]")
            file.write_text(re.sub(r"(?m)^ *(quickcheck::)?quickcheck!", r"#[cfg(false)] \g<0>", source))


def add_user(name: str) -> None:
    """A copy of a published crate, with only the targets that we run."""
    user = USERS[name]
    folder = Path(shutil.copytree(sources()[name, user.version]["folder"], FOLDER / name))
    manifest = tomllib.loads((folder / "Cargo.toml").read_text())
    has_unit_tests = user.tests == []
    for key in "bench", "bin", "example", "profile":
        manifest.pop(key, None)
    # With these, one member would choose old versions for the whole workspace.
    for key in "resolver", "rust-version":
        manifest["package"].pop(key, None)
    manifest["package"] |= dict.fromkeys(["autobenches", "autobins", "autoexamples", "autotests"], False)
    tests = sorted(path.stem for path in folder.glob("tests/*.rs")) if user.tests is None else user.tests
    manifest["test"] = [{"name": test} for test in tests]
    manifest["lib"] = manifest.get("lib", {}) | {"test": has_unit_tests, "doctest": False}
    for table in manifest, *manifest.get("target", {}).values():
        for needless in user.without:
            table.get("dev-dependencies", {}).pop(needless, None)
    defaults = manifest["features"]["default"] if user.default_features else []
    manifest["features"]["default"] = defaults + user.features
    manifest["lints"] = NO_WARNINGS
    write_manifest(folder, manifest)
    if has_unit_tests and user.filters:
        keep_unit_tests(folder, user.filters)


def profile(users: list[str]) -> Table:
    """Only our crates keep their run-time checks, which would slow the build of all the others."""
    checks = ["debug-assertions", "overflow-checks"]
    settings: Table = {name: dict.fromkeys(checks, True) for name in our_crates()}
    for name in OPTIMISED:
        if name in settings or name in users:
            settings.setdefault(name, {})["opt-level"] = 2
    return dict.fromkeys(checks, False) | {"package": settings}


def make(users: list[str]) -> None:
    """Writes the workspace, with those of the users that are named."""
    add_ours()
    add_generic_code()
    for name in users:
        add_user(name)
    shutil.copytree(HERE / "programs", FOLDER / "programs", ignore=shutil.ignore_patterns("target", "Cargo.lock"))
    members = sorted(folder.name for folder in FOLDER.iterdir())
    # The copies also serve whatever depends on those crates.
    copies = "".join(f"{name} = {toml({'path': name})}\n" for name in users)
    manifest = {"workspace": {"members": members, "resolver": "3"}, "profile": {"dev": profile(users)}}
    write_manifest(FOLDER, manifest, manual.split_guard(manual.whole_patch())[0] + copies)
    shutil.copy(PINS, FOLDER / "Cargo.lock")


def run_tests(artifact: Table) -> int:
    """Runs a test program, and returns how many tests passed."""
    folder = Path(artifact["manifest_path"]).parent
    name = artifact["target"]["name"]
    arguments = [f"--skip={tests}" for tests in UNPUBLISHED_FILES.get(name, [])]
    if folder.name in USERS:
        arguments += USERS[folder.name].filters
    report = passing([artifact["executable"], *arguments], folder)
    for pattern in USERS[folder.name].filters if folder.name in USERS else ():
        assert re.search(rf"(?m)^test \S*{re.escape(pattern)}.* ok$", report), f"no test of {name} matches {pattern}"
    ((passed, seconds),) = re.findall(r"test result: ok\. (\d+) passed.* in (.*)s", report)
    print(f"{folder.name}, {name}: {passed} passed in {seconds} s", flush=True)
    return int(passed)


def check_openpgp(name: str, program: str) -> None:
    """Messages from GnuPG, in each of our ciphers."""
    plain = WORK / "plain"
    for size, compression in (0, "none"), (1, "none"), (8191, "zlib"), (100_003, "none"):
        plain.write_bytes(random.Random(size).randbytes(size))
        for cipher in gnupg.CIPHERS[name]:
            message = gnupg.encrypt(cipher, plain, compression)
            decrypted = run(program, message, gnupg.PASSPHRASE, stdout=subprocess.PIPE).stdout
            assert decrypted == plain.read_bytes(), f"{program}: {cipher}, {size} bytes"
    assert subprocess.run([program, message, "wrong"], capture_output=True, check=False).returncode == 1


def check(users: list[str]) -> None:
    make(users)
    # Cargo only warns about a patch that it does not use.
    assert manual.reached(FOLDER) == dict.fromkeys(manual.PATCHABLE, True)
    programs = ["authenticate", *(name for name in ("keepass", "pgp", "sequoia-openpgp") if name in users)]
    selection = "--workspace", "--features=" + ",".join(f"programs/{name}" for name in programs)
    built = executables(FOLDER, "build", "--lib", "--bins", "--tests", *selection)
    tests = [artifact for artifact in built if artifact["profile"]["test"]]
    members = {Path(artifact["manifest_path"]).parent.name for artifact in tests}
    assert members == {*users, "patched-04", "patched-05"}, f"the members with tests are {members}"
    for artifact in tests:
        assert run_tests(artifact) > 0, f"no test ran in {artifact['executable']}"
    paths = {
        artifact["target"]["name"]: artifact["executable"] for artifact in built if not artifact["profile"]["test"]
    }
    print(output(paths["authenticate"], "check"), end="")
    for name in gnupg.CIPHERS.keys() & users:
        check_openpgp(name, paths[name])
    if "keepass" in users:
        for action in "save", "open":
            run(paths["keepass"], action, WORK / "test.kdbx")
    # With `--doc`, cargo would also run the examples of the members that switch theirs off.
    report = passing(["cargo", "test", *selection, "--", "src/lib.rs"], FOLDER)
    for member in "examples", "patched-04", "patched-05", "renamed":
        assert f"test {member}/src/lib.rs" in report, f"no example ran in {member}"


def pin() -> None:
    """Records the newest versions of everything that the workspace takes from the registry."""
    PINS.write_text("version = 4\n")
    make(list(USERS))
    run("cargo", "generate-lockfile", "--quiet", cwd=FOLDER)
    text = "# The versions that the projects of this folder start from. `run pin` writes this file.\nversion = 4\n"
    for entry in tomllib.loads((FOLDER / "Cargo.lock").read_text())["package"]:
        if "checksum" in entry:
            text += "\n[[package]]\n" + "".join(
                f"{key} = {toml(entry[key])}\n" for key in ("name", "version", "source", "checksum")
            )
    PINS.write_text(text)
