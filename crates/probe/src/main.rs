use clap::Parser;
use planscope_probe::{AccuracyCommand, ConvertCommand, PackCommand, ReplayCommand, ShowCommand};

/// Questions a Terraform provider binary
#[derive(Parser)]
enum Command {
    Pack(PackCommand),
    Show(ShowCommand),
    Convert(ConvertCommand),
    Accuracy(AccuracyCommand),
    Replay(ReplayCommand),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Pack(command) => command.run(),
        Command::Accuracy(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Replay(command) => command.run(),
    }
}
