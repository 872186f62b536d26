//! Links the program at a fixed address on Linux, as Go and Debian's Python do. Otherwise the loader
//! patches 37,000 pointers in the grammars' and libraries' tables, a tenth of a small run.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
