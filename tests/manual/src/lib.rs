//! Runs the manual's examples as tests. A page joins with an item here, and the crates that it uses
//! go in `Cargo.toml`.
#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../docs/security.md")]
struct Security;

#[doc = include_str!("../../../docs/conventions.md")]
struct Conventions;

#[doc = include_str!("../../../docs/other-libraries.md")]
struct OtherLibraries;

#[doc = include_str!("../../../docs/recipes.md")]
struct Recipes;
