//! The `rectlide` command.

fn main() -> std::process::ExitCode {
    rectlide_cli::run(std::env::args_os()).into()
}
