//! One file a command.

mod audit;
mod check;
mod compare;
mod cost;
mod count;
mod draw;
mod enumerate;
mod generate;
mod infer;
mod list;
mod manual;
mod matching;
mod pattern;
mod play;
mod sample;
mod score;

use crate::console::{Console, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    Generate(generate::Generate),
    Infer(infer::Infer),
    List(list::List),
    Check(check::Check),
    Play(play::Play),
    Score(score::Score),
    Audit(audit::Audit),
    Cost(cost::Cost),
    Count(count::Count),
    Enumerate(enumerate::Enumerate),
    Sample(sample::Sample),
    Match(matching::Match),
    Compare(compare::Compare),
    Pattern(pattern::Pattern),
    Draw(draw::Draw),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Self::Generate(command) => command.run(console),
            Self::Infer(command) => command.run(console),
            Self::List(command) => command.run(console),
            Self::Check(command) => command.run(console),
            Self::Play(command) => command.run(console),
            Self::Score(command) => command.run(console),
            Self::Audit(command) => command.run(console),
            Self::Cost(command) => command.run(console),
            Self::Count(command) => command.run(console),
            Self::Enumerate(command) => command.run(console),
            Self::Sample(command) => command.run(console),
            Self::Match(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            Self::Pattern(command) => command.run(console),
            Self::Draw(command) => command.run(console),
            Self::Completions(command) => command.run(console),
            Self::Man(command) => command.run(console),
        }
    }
}
