"""The crates as a registry would get them. Nothing is uploaded."""

import os
import re
import shutil

from projects import ROOT, WORK, git_url, our_crates, passing, project, run

METADATA = ["description", "documentation", "license", "readme", "keywords", "categories", "rust_version"]


def check_packages() -> None:
    """A dry run of publishing, and then our known answers on the packages that it made."""
    # In a folder that it has seen before, cargo would verify against the siblings that it unpacked then.
    target = WORK / "publish"
    run("cargo", "publish", "--workspace", "--dry-run", "--quiet", "--allow-dirty", f"--target-dir={target}", cwd=ROOT)
    unpacked, tests = {}, []
    for name, crate in our_crates().items():
        for field in METADATA:
            assert crate[field], f"{name} has no {field}"
        docs = (crate["metadata"] or {}).get("docs", {}).get("rs", {})
        assert docs.get("all-features") or not crate["features"], f"the docs of {name} would leave features out"
        folder = WORK / f"{name}-{crate['version']}"
        shutil.unpack_archive(next(target.rglob(f"{folder.name}.crate")), WORK, "gztar")
        unpacked[name] = {"path": str(folder)}
        assert (folder / "README.md").read_text().startswith(f"# {name}\n")
        for licence in "LICENSE-APACHE", "LICENSE-MIT":
            assert (folder / licence).read_text() == (ROOT / licence).read_text()
        tests += [{"name": name, "path": str(path)} for path in crate["folder"].glob("tests/**/known_answers.rs")]
    expected = sorted(name for name in unpacked if name.endswith("-simd"))
    assert sorted(test["name"] for test in tests) == expected, f"the known answers are {tests}"
    dependencies = {"cipher": "0.5", "hex-literal": "1"} | {name: our_crates()[name]["version"] for name in unpacked}
    manifest = {"dependencies": dependencies, "test": tests, "patch": {"crates-io": unpacked}}
    run("cargo", "test", "--quiet", "--tests", cwd=project("from-packages", manifest))


def check_oldest() -> None:
    """Our crates on the oldest versions that their manifests allow."""
    copy = WORK / "oldest"
    run("git", "clone", "--quiet", git_url(), copy)
    root = copy / "Cargo.toml"
    text, match_count = re.subn(r"(?s)members = \[.*?\]", 'members = ["crates/*"]', root.read_text())
    assert match_count == 1, f"{root} has {match_count} lists of members"
    root.write_text(text)
    for manifest in copy.glob("crates/*/Cargo.toml"):
        manifest.write_text(re.sub(r"\[dev-dependencies\]\n(.+\n)*", "", manifest.read_text()))
    unstable = os.environ | {"RUSTC_BOOTSTRAP": "1"}
    run("cargo", "update", "--quiet", "-Zdirect-minimal-versions", cwd=copy, env=unstable)
    passing(["cargo", "check", "--all-features", "--workspace"], copy)
