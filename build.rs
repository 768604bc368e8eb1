fn main() {
    // These folders are embedded whole, so a file added to one must rebuild the crate.
    for folder in ["clclibc", "profiles", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
