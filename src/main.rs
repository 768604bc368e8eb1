fn main() -> std::process::ExitCode {
    gpubench::cli::main()
}
