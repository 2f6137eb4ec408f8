# The scripts in .ci, which docs/checks.md describes, and what only these runners can do.
#
# `.ci/vectors` is missing. It reads the full vector files that eSTREAM, NESSIE, the AES submissions,
# Botan, Crypto++, pyca/cryptography, Linux and cryptsetup have published, and their licences keep them
# out of this repository. docs/checks.md gives the origin of each file.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        step: [lint, test, stack, zeroization, no-asm, luks, downstream, constant-time, sanitizer, old-x86, aarch64, s390x, i686, firmware, avr]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt && rustup default stable
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/${{ matrix.step }}

  # These rely on Debian's own Bochs, LLVM 22, wasi-libc and libgcrypt.
  debian:
    strategy:
      fail-fast: false
      matrix:
        step: [avx512, benches, wasm]
    runs-on: ubuntu-24.04
    container: rust:bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - name: Use GCC 16 for the peers, with Debian's headers and libraries
        if: matrix.step == 'benches'
        run: |
          micromamba create -q -y -p /opt/gcc -c conda-forge --override-channels gxx=16
          echo "CC=/opt/gcc/bin/gcc --sysroot=/" >>"$GITHUB_ENV"
          echo "CXX=/opt/gcc/bin/g++ --sysroot=/" >>"$GITHUB_ENV"
      - run: .ci/${{ matrix.step }}

  # Miri is slow, so it runs each cipher's known answers, and the modes'.
  miri:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install nightly --profile minimal --component miri,rust-src
      - run: cargo +nightly miri test --package '*-simd' --all-features --test known_answers
      - run: cargo +nightly miri test --package modes-simd --all-features --test modes known_answers

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --workspace --all-features
      - name: Print the speed table
        run: |
          cargo run --release --example speed | tee speed.txt
          sed 's/^/    /' speed.txt >>"$GITHUB_STEP_SUMMARY"
