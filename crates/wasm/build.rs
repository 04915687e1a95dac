//! Keeps the linker's record of which code and data refer to which data. The site's build splits by it.

fn main() {
    let is = |name, value| std::env::var(name).is_ok_and(|set| set == value);
    if is("CARGO_CFG_TARGET_FAMILY", "wasm") && is("PROFILE", "release") {
        println!("cargo::rustc-link-arg-cdylib=--emit-relocs");
    }
}
