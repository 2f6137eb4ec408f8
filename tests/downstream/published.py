"""The published crates that we replace, those that use them, and their sources."""

import functools
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from projects import ROOT, Table, packages, project


def series(version: str) -> str:
    """What the compatible releases share, such as 0.8 for 0.8.1."""
    return version.rpartition(".")[0]


@dataclass(frozen=True)
class Patch:
    """A package in patch/. It has the name and the version of the crate that it replaces."""

    name: str
    version: str
    folder: Path
    # Our crate that does the work.
    ours: str

    @property
    def series(self) -> str:
        return series(self.version)


def patches_in(folder: Path) -> list[Patch]:
    patches = []
    for path in sorted(folder.glob("*/Cargo.toml")):
        manifest = tomllib.loads(path.read_text())
        # A workspace's root, the adapter and the guard depend on no cipher, and replace nothing.
        for ours in (name for name in manifest.get("dependencies", {}) if name.endswith("-simd")):
            patches.append(Patch(manifest["package"]["name"], manifest["package"]["version"], path.parent, ours))
    return patches


# By the version of `cipher` that they implement.
GENERATIONS = {"05": patches_in(ROOT / "patch"), "04": patches_in(ROOT / "patch/cipher-0.4")}
PATCHES = [patch for patches in GENERATIONS.values() for patch in patches]
assert [len(patches) for patches in GENERATIONS.values()] == [13, 6], f"unexpected number of patches: {PATCHES}"


@dataclass(frozen=True)
class User:
    """A crate that depends on one that we replace, and which of its published tests reach us."""

    version: str
    # Features beyond the default ones, or in their place.
    features: list[str] = field(default_factory=list)
    default_features: bool = True
    # The programs of its tests/ folder to run, or None for all. With an empty list its unit tests run instead.
    tests: list[str] | None = None
    # Only tests with one of these in their name run. With none, all do.
    filters: tuple[str, ...] = ()
    # Development dependencies that those tests do not need, and that are slow to build or unpublished.
    without: tuple[str, ...] = ()


USERS = {
    "aes-gcm": User("0.11.1", ["hazmat"]),
    "aes-siv": User("0.8.0", ["pmac"]),
    "bcrypt": User("0.19.3", tests=[]),
    "bcrypt-pbkdf": User("0.11.0"),
    "ccm": User("0.6.1"),
    "crypto_box": User("0.9.1", ["seal", "std"]),
    "crypto_secretbox": User("0.1.1"),
    "eax": User("0.6.1"),
    "yescrypt": User("0.1.0"),
    "keepass": User(
        "0.18.11", ["save_kdbx4"], tests=[], filters=("format::kdbx4::", "db::save::"), without=("rustfmt", "test-with")
    ),
    "pgp": User(
        "0.23.1",
        default_features=False,
        # Its unit tests of our ciphers are marked as too slow to run. These are the messages that decrypt quickly.
        tests=["message_test"],
        filters=("msg_gnupg_v1", "msg_gnupg_v2_0", "msg_pgp_10", "pgp6_decrypt", "eating_mdc", "wildcard_id"),
        without=("criterion", "glob", "proptest", "proptest-derive", "rayon"),
    ),
    "sequoia-openpgp": User(
        "2.6.0",
        ["crypto-rust", "allow-experimental-crypto", "allow-variable-time-crypto", "compression-deflate"],
        default_features=False,
        tests=[],
        filters=("crypto::symmetric::", "crypto::aead::", "parse::test::decrypt_test"),
        without=("criterion", "rpassword", "wasm-bindgen-test"),
    ),
}


@functools.cache
def sources() -> dict[tuple[str, str], Table]:
    """What cargo knows of all those crates as they are published, by name and version."""
    wanted = [(patch.name, patch.version) for patch in PATCHES] + [(name, user.version) for name, user in USERS.items()]
    dependencies = {
        f"crate{number}": {"package": name, "version": f"={version}", "default-features": False}
        for number, (name, version) in enumerate(wanted)
    }
    folder = project("sources", {"dependencies": dependencies})
    return {(entry["name"], entry["version"]): entry for entry in packages(folder)}


def replaced(patch: Patch) -> Table:
    return sources()[patch.name, patch.version]


def features(patch: Patch) -> list[str]:
    """Every feature of the patch package."""
    return list(tomllib.loads((patch.folder / "Cargo.toml").read_text()).get("features", {}))
