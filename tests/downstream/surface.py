"""Holds the features, items, methods and traits of each patch package against those of the crate that it replaces.

It reads rustdoc's JSON, and follows re-exports into our crates.
"""

import json
import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

from projects import TARGET, Table, packages, project, run
from published import GENERATIONS, Patch, features, replaced

# The compiler's own traits are no promise, and `Drop` shows only in what a type does with its memory.
UNPROMISED = {"Freeze", "UnsafeUnpin", "Drop"}
# Their wrapper is `Clone` only for cores that are, which their ciphers' cores are not. Ours is `Stream`.
NOT_IN_STREAM = {"Clone", "CloneToUninit", "ToOwned"}
# These re-export a whole crate of ours, which is also what `package =` gives, so they have more than they must.
WHOLE_CRATES = {"blowfish", "cast5", "cast6", "idea", "rabbit", "salsa20", "serpent", "twofish"}
# Features that only switch on a crate's own tests and benchmarks.
FOR_THEIR_TESTS = {"benchmarks", "criterion", "openssl", "openssl_tests"}

# Rustdoc's JSON for each crate, by the name that Rust code uses.
Documents = dict[str, Table]


@dataclass
class Item:
    documents: Documents
    crate: str
    id: int

    def beside(self, id: int) -> Item:
        return Item(self.documents, self.crate, id)

    def entry(self) -> Table:
        """What its own crate says of it, or nothing if it belongs to another."""
        return dict(self.documents[self.crate]["index"].get(str(self.id), {}))

    def path(self) -> list[str]:
        return list(self.documents[self.crate]["paths"].get(str(self.id), {}).get("path", []))

    def definition(self) -> Item:
        """The item behind any re-exports and aliases, as far as the documents go."""
        inner = self.entry().get("inner", {})
        if not inner and (crate := self.path()[0]) in self.documents:
            paths = self.documents[crate]["paths"].items()
            id = next(int(id) for id, about in paths if about["path"] == self.path())
            return Item(self.documents, crate, id).definition()
        if "use" in inner:
            return self.beside(inner["use"]["id"]).definition()
        if alias := inner.get("type_alias", {}).get("type", {}).get("resolved_path"):
            return self.beside(alias["id"]).definition()
        return self

    def members(self) -> dict[str, Item | None]:
        """The names in a module, or the methods and traits of a type."""
        members: dict[str, Item | None] = {}
        for kind, inner in self.entry().get("inner", {}).items():
            if kind == "module":
                for item in map(self.beside, inner["items"]):
                    use = item.entry()["inner"].get("use")
                    if use and use["is_glob"]:
                        members = item.definition().members() | members
                    else:
                        members[use["name"] if use else item.entry()["name"]] = item
            elif kind in ("struct", "enum"):
                for block in (self.beside(id).entry()["inner"]["impl"] for id in inner["impls"]):
                    if not block["trait"]:
                        members |= {self.beside(id).entry()["name"]: None for id in block["items"]}
                    elif not block["is_negative"]:
                        members[block["trait"]["path"].split("::")[-1]] = None
            elif kind == "trait":
                members |= {self.beside(id).entry()["name"]: None for id in inner["items"]}
        return members


def compare(theirs: Item, ours: Item, path: list[str]) -> Iterator[tuple[list[str], str]]:
    """Yields every path that either has, with "same", "missing" or "extra"."""
    theirs, ours = theirs.definition(), ours.definition()
    if theirs.path()[0] == "cipher" and theirs.path() == ours.path():
        return
    wanted, offered = theirs.members(), ours.members()
    ignored = UNPROMISED | (NOT_IN_STREAM if ours.path()[-1] == "Stream" else set())
    for name in sorted((wanted.keys() | offered.keys()) - ignored):
        yield [*path, name], "extra" if name not in wanted else "same" if name in offered else "missing"
        if (their_member := wanted.get(name)) and (our_member := offered.get(name)):
            yield from compare(their_member, our_member, [*path, name])


def document(name: str, dependencies: Table, also: set[str]) -> Documents:
    """Documents the `dependencies` of a new project, and the crates in its tree that `also` names."""
    folder = project(name, {"dependencies": dependencies})
    chosen = [entry for entry in packages(folder) if entry["name"] in dependencies or entry["name"] in also]
    assert {entry["name"] for entry in chosen} == dependencies.keys() | also, f"{name} lacks a crate to document"
    as_json = os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "-Zunstable-options --output-format=json"}
    names = [entry["name"].replace("-", "_") for entry in chosen]
    files = {name: TARGET / "doc" / f"{name}.json" for name in names}
    # Crates of one name share a file, and cargo would take another's for up to date.
    for file in files.values():
        file.unlink(missing_ok=True)
    run("cargo", "doc", "--quiet", "--no-deps", *(f"-p{entry['id']}" for entry in chosen), cwd=folder, env=as_json)
    return {name: json.loads(file.read_text()) for name, file in files.items()}


def check_features(patch: Patch) -> None:
    ours = tomllib.loads((patch.folder / "Cargo.toml").read_text()).get("features", {})
    theirs = replaced(patch)["features"]
    assert set(ours) - FOR_THEIR_TESTS == set(theirs) - FOR_THEIR_TESTS, f"the features of {patch.folder}"
    assert ours.get("default", []) == theirs.get("default", []), f"the default features of {patch.folder}"


def check() -> None:
    faults = []
    for generation, patches in GENERATIONS.items():
        stock, patched = {}, {}
        for patch in patches:
            check_features(patch)
            wanted = sorted(set(features(patch)) - FOR_THEIR_TESTS)
            stock[patch.name] = {"version": f"={patch.version}", "features": wanted}
            patched[patch.name] = {"path": str(patch.folder), "features": wanted}
        # The packages for 0.4 define all their types themselves.
        current = generation == "05"
        theirs = document(f"stock-{generation}", stock, {"cipher"} if current else set())
        ours = document(
            f"surface-{generation}",
            patched,
            {"cipher", "cipher-glue", "cipher-lanes", *(patch.ours for patch in patches)} if current else set(),
        )
        for patch in patches:
            name = patch.name.replace("-", "_")
            roots = [Item(documents, name, documents[name]["root"]) for documents in (theirs, ours)]
            results = list(compare(roots[0], roots[1], [name]))
            same = sum(verdict == "same" for _, verdict in results)
            assert same > 10, f"{patch.folder} was not read"
            print(f"{patch.name} {patch.version}: {same} items, methods and traits")
            # A type of our own crates may have more methods and traits, such as `new_on`.
            exact_depth = 0 if current and patch.name in WHOLE_CRATES else 2 if current else 3
            faults += [
                f"{verdict} in {patch.version}: {'::'.join(path)}"
                for path, verdict in results
                if verdict == "missing" or (verdict == "extra" and len(path) <= exact_depth)
            ]
    assert not faults, "\n".join(faults)
