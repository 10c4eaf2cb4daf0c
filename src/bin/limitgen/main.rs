//! The `limitgen` command.

mod arguments;
mod column;
mod commands;
mod console;
mod family;
mod flags;
mod input;
mod output_file;
mod swapped;
mod table;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

use arguments::Common;
use commands::Command;
use console::{Console, Exit, Failure};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Enough for the deepest nesting that `--max-nesting` allows.
const DEEP_STACK: usize = 64 << 20;
/// The allocator keeps some freed memory for each thread, so a low `--max-memory` allows only a few.
const MEMORY_PER_THREAD: u64 = 16 << 20;

/// Language generation in the limit: given examples from an unknown member of a family of regular
/// languages, write new strings of that member. The default family serves columns of real values.
#[derive(Parser)]
#[command(
    name = "limitgen",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  limitgen generate --examples orders

Exit status: 0 done; 1 too few strings; 2 bad usage or input; 3 a limit was reached."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let (limits, usual) = (cli.common.limits(), limitgen::Limits::default());
    if limits.nesting <= usual.nesting && limits.memory >= usual.memory {
        return run(cli);
    }
    let affordable = usize::try_from(limits.memory / MEMORY_PER_THREAD).unwrap_or(usize::MAX);
    let mut threads =
        rayon::ThreadPoolBuilder::new().num_threads(affordable.clamp(1, rayon::current_num_threads()));
    if limits.nesting > usual.nesting {
        threads = threads.stack_size(DEEP_STACK);
    }
    match threads.build() {
        Ok(pool) => pool.install(|| run(cli)),
        Err(error) => {
            console::say(format_args!("error: cannot start threads: {error}"));
            Exit::Limit.into()
        }
    }
}

fn run(cli: Cli) -> ExitCode {
    let start = Instant::now();
    let mut console = Console::new(&cli.common);
    let result = cli.command.run(&mut console).and_then(|exit| console.flush().map(|()| exit));
    let exit = match result {
        Ok(exit) => exit,
        Err(Failure::ClosedPipe) => return Exit::Done.into(),
        Err(Failure::Error(error)) => {
            console.note(format_args!("error: {}", error.describe(flags::flag)));
            if error.is_limit() { Exit::Limit } else { Exit::BadInput }
        }
    };
    console.finish(start.elapsed());
    exit.into()
}
