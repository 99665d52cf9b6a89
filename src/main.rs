fn main() -> std::process::ExitCode {
    relnote::run()
}
