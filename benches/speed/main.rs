//! `cargo bench -- [--list FILE]... [--problems FILE] [WORD]...` times limitgen beside its peers, and against itself
//! at larger sizes. Only rows that have one of the words in their name are run. Every row checks
//! its answer. See docs/performance.md.

mod derivatives;
mod dialects;
mod lists;
mod outside;
mod own;
mod python_twins;
mod scaling;
mod solvers;
mod workloads;

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The best time of some runs, in seconds, and the answer.
#[derive(Clone)]
struct Timed {
    seconds: f64,
    answer: String,
}

/// Runs `job` for about a second, and at least twice. `prepare` is not timed.
fn time_with<S, A: ToString>(mut prepare: impl FnMut() -> S, mut job: impl FnMut(&S) -> A) -> Timed {
    let (deadline, mut best, mut runs) = (Instant::now() + Duration::from_secs(1), f64::MAX, 0);
    loop {
        let (input, start) = (prepare(), Instant::now());
        let answer = job(&input);
        (best, runs) = (best.min(start.elapsed().as_secs_f64()), runs + 1);
        if runs >= 2 && Instant::now() > deadline {
            return Timed { seconds: best, answer: answer.to_string() };
        }
    }
}

fn time<A: ToString>(mut job: impl FnMut() -> A) -> Timed {
    time_with(|| (), |()| job())
}

fn show(seconds: f64) -> impl Debug {
    Duration::from_secs_f64(seconds)
}

/// A peer's name, and how to time it. That gives `None` if the peer is not installed.
type Peer<'a> = (&'a str, &'a dyn Fn() -> Option<Timed>);

struct Bench {
    words: Vec<String>,
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| name.contains(word))
    }

    fn race(&self, name: &str, ours: impl FnOnce() -> Timed, peers: &[Peer]) {
        if !self.wants(name) {
            return;
        }
        let ours = ours();
        let results = peers.iter().map(|(peer, run)| {
            let Some(theirs) = run() else { return format!("{peer} is not installed") };
            assert_eq!(ours.answer, theirs.answer, "{name}: {peer} disagrees");
            format!("{peer} {:.1?} ({:.1}×)", show(theirs.seconds), theirs.seconds / ours.seconds)
        });
        println!("| {name} | {:.2?} | {} |", show(ours.seconds), results.collect::<Vec<_>>().join("; "));
    }

    /// One job done two ways, such as at two sizes.
    fn contrast(&self, name: &str, first: impl FnOnce() -> Timed, second: impl FnOnce() -> Timed) {
        if self.wants(name) {
            let (first, second) = (first().seconds, second().seconds);
            println!("| {name} | {:.2?} | {:.2?} ({:.2}×) |", show(first), show(second), second / first);
        }
    }
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

fn main() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).expect("the root exists");
    let (mut lists, mut bench) = (Vec::new(), Bench { words: Vec::new() });
    let mut problems = PathBuf::from("benches/patterns/problems.jsonl");
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--list" => lists.push(PathBuf::from(arguments.next().expect("--list needs a file"))),
            "--problems" => problems = arguments.next().expect("--problems needs a file").into(),
            "--solve" => return solvers::solve_alone(arguments.next().expect("--solve needs a tool")),
            _ => bench.words.push(argument),
        }
    }
    if lists.is_empty() {
        lists = ["forms", "log-rules"].map(|name| format!("benches/patterns/{name}.txt").into()).into();
    }
    solvers::run(&bench, &problems);
    on_threads(1, || {
        lists.iter().for_each(|path| lists::run(&bench, path));
        workloads::run(&bench);
        own::run(&bench);
        scaling::run(&bench);
    });
    python_twins::run(&bench);
    lists.iter().for_each(|path| own::second_core(&bench, path));
}
