# shellcheck shell=bash
# Shared by the checks, which source it from the top of the checkout.

# A check builds everything once, so it gains nothing from incremental builds or from debug information.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

# Downloaded and built tools live here.
TOOLS=$PWD/target/tools

# Makes sure that the named Debian packages are there. It installs them only where CI or
# INSTALL_PACKAGES is set, and otherwise says what to install.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "note: this needs your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ -z "${CI:-}${INSTALL_PACKAGES:-}" ]; then
        echo "error: install these packages, or set INSTALL_PACKAGES=1 to have apt-get do it: ${missing[*]}" >&2
        return 1
    fi
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    echo "installing: ${missing[*]}" >&2
    (
        # Two checks may run at once, and apt does not wait for itself.
        flock 9
        "${sudo[@]}" apt-get update -qq
        "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
    ) >&2 9</var/lib/apt
}

# Runs apt-get or apt-cache, $2, with a package index of its own in the folder $1, so that the
# system's is left alone. The caller puts the sources in $1/sources.
private_apt() {
    mkdir -p "$1"/{lists/partial,cache}
    "$2" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$1/sources" -o Dir::State::Lists="$1/lists" \
        -o Dir::Cache="$1/cache" -o APT::Sandbox::User="$(id -un)" "${@:3}"
}

# Exports CIPHER_VECTORS, which defaults to ../shared/vectors. Says so and fails if there is neither.
find_vectors() {
    if [ -z "${CIPHER_VECTORS:-}" ] && [ ! -d ../shared/vectors ]; then
        echo "NOT RUN: the tests that read the published vector files; docs/checks.md says where to get those"
        return 1
    fi
    CIPHER_VECTORS=$(realpath "${CIPHER_VECTORS:-../shared/vectors}") || exit
    export CIPHER_VECTORS
}

# Puts conda-forge's packages on the PATH, installing them under the given name the first time.
use_conda() {
    local prefix=$TOOLS/$1
    shift
    mkdir -p "$TOOLS"
    (
        # Two checks may run at once, and they share micromamba's cache.
        flock 9
        [ ! -e "$prefix/.complete" ] || exit 0
        command -v micromamba >/dev/null || { echo "error: this needs micromamba, to install: $*"; exit 1; }
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" -c conda-forge --override-channels "$@" && touch "$prefix/.complete"
    ) >&2 9<"$TOOLS" || return
    export PATH=$prefix/bin:$PATH
}

# Selects the newest Rust whose standard library source conda-forge packages, from which -Zbuild-std
# makes any target. It is older than the crates' `rust-version`; docs/checks.md says what follows.
use_cross_rust() {
    use_conda rust-1.96 rust=1.96.0 rust-src=1.96.0
    export CARGO_TARGET_DIR=$PWD/target/cross RUSTC_BOOTSTRAP=1
    # shellcheck disable=SC2329 # The caller of use_cross_rust invokes it.
    cargo() { command cargo "$1" --ignore-rust-version "${@:2}"; }
    export -f cargo
}

# The tests that every backend and every processor must pass.
PORTABLE_TESTS=(--test suite --test operations --test chain --test paths --test modes --test long_calls)

# The optimised build with every feature. Cargo picks features by the packages that it is asked for, so
# the checks share this build only if all ask for the same. `.ci/luks` tests the package that is left out.
RELEASE_BUILD=(--workspace --exclude luks-example --release --all-features)

release_test() {
    cargo test --quiet "${RELEASE_BUILD[@]}" "$@"
}

# The same for the build that is optimised for size, which has only the tests of timing and of the stack.
small_test() {
    cargo test --quiet --package catalog --features zeroize --profile small "$@"
}

# Runs a command that selects tests by name, and fails unless exactly $1 of them passed.
expect_tests() {
    local report count
    report=$("${@:2}") || { echo "$report"; return 1; }
    echo "$report"
    count=$(awk '/^test result: ok/ { count += $4 } END { print count + 0 }' <<<"$report")
    [ "$count" = "$1" ] || { echo "error: $count tests passed, and $1 were expected" >&2; return 1; }
}

# Scans the stack for secrets in a build at the opt-level $1. The other arguments go to cargo.
zeroization_test() {
    CARGO_PROFILE_RELEASE_OPT_LEVEL=$1 cargo test --quiet --manifest-path tests/zeroization/Cargo.toml --locked \
        --release --no-fail-fast --target-dir "${CARGO_TARGET_DIR:-target}/zeroization" "${@:2}"
}

# Builds and runs only the portable tests, with few random cases, where $1, unless it is empty, must be
# the best backend. The other arguments go to cargo.
portable_test() {
    EXPECT_BACKEND=$1 PROPTEST_CASES="${PROPTEST_CASES:-4}" \
        cargo test --quiet --package={suite,cipher-lanes,cipher-glue,modes-simd,hc128-simd,sosemanuk-simd} \
        --no-default-features "${PORTABLE_TESTS[@]}" "${@:2}"
}

# Runs a command that prints QEMU's log of executed blocks, and prints a digest of their addresses.
trace_digest() {
    # grep fails if there is no trace, which would otherwise be the same for all secrets.
    "$@" | grep '^Trace' | cut -d/ -f2 | cksum
}

# Fails unless the command $1 has one trace for all secrets, and $2, the control, does not. Each takes
# a file of 64 bytes: zeros, ones, or random ones.
compare_traces() {
    local folder secret command jobs=() job traces controls
    folder=$(mktemp -d)
    head -c 64 /dev/zero | tee "$folder/zeros" | tr '\0' '\377' >"$folder/ones"
    head -c 64 /dev/urandom >"$folder/random"
    for command in "$1" "$2"; do
        for secret in zeros ones random; do
            trace_digest "$command" "$folder/$secret" >"$folder/$command.$secret" &
            jobs+=($!)
        done
    done
    for job in "${jobs[@]}"; do wait "$job"; done
    traces=$(sort -u "$folder/$1".* | wc -l)
    controls=$(sort -u "$folder/$2".* | wc -l)
    rm -r "$folder"
    echo "different traces for three secrets: $traces, and $controls for the control"
    [ "$traces" = 1 ] && [ "$controls" -gt 1 ]
}

# Sets cargo up to build for a Linux target with Debian's cross compiler, and to run it under QEMU.
# Takes the Rust target, the GNU triple, Debian's architecture and the QEMU command.
use_qemu_user() {
    need_packages qemu-user "gcc-$2" "libc6-dev-$3-cross"
    local name=${1^^}
    export EMULATED=1
    export "CARGO_TARGET_${name//-/_}_LINKER=$2-gcc" "CARGO_TARGET_${name//-/_}_RUNNER=$4 -L /usr/$2"
}

# Has the function $2 fill the folder $TOOLS/$1, which it is given, unless that was done before.
# It runs in a temporary folder, and its output is shown only if it fails.
build_once() {
    local prefix=$TOOLS/$1 work status
    [ ! -e "$prefix/.complete" ] || return 0
    echo "building $1" >&2
    work=$(mktemp -d)
    mkdir -p "$prefix"
    # As a job, since the shell ignores `set -e` in a command whose status is tested.
    (
        cd "$work" || exit
        "$2" "$prefix"
        touch "$prefix/.complete"
    ) >"$work/log" 2>&1 &
    wait $! || { status=$?; tail -n 40 "$work/log" >&2; }
    rm -rf "$work"
    return "${status:-0}"
}
