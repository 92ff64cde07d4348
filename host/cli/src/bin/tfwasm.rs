//! The commands.

fn main() -> std::process::ExitCode {
    tfwasm::console::exit(tfwasm::commands::run())
}
