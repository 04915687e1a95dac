use clap::Parser;
use planscope_probe::PackCommand;

/// Questions a Terraform provider binary
#[derive(Parser)]
enum Command {
    Pack(PackCommand),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Pack(command) => command.run(),
    }
}
