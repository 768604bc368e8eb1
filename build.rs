fn main() {
    // These folders are embedded whole, so a file added to one must rebuild the crate.
    for folder in ["clclibc", "profiles", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // The CPU makes generated cases with the code that devices run.
    for file in ["host.c", "record.c"] {
        println!("cargo::rerun-if-changed=src/cases/generate/{file}");
    }
    cc::Build::new().file("src/cases/generate/host.c").opt_level(3).compile("generate");
}
