//! From the text of some patterns to whether their intersection is empty, beside derivre and RE#.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use limitgen::{Budget, Language, Syntax};

use crate::Bench;
use crate::derivatives::{Derivre, Parsed};
use crate::lists::stem;

const TOOLS: [&str; 3] = ["limitgen", "derivre", "RE#"];
/// A problem that a tool has not solved by then counts as taking this long.
const LIMIT: Duration = Duration::from_secs(2);
/// The best of so many runs counts, unless they take longer than this together.
const RUNS: usize = 5;
const TIME_FOR_RUNS: Duration = Duration::from_millis(20);
/// The solvers recurse as deep as a string is long.
const STACK: usize = 1 << 29;

/// The strings that are in all of some patterns, and in none of some others.
#[derive(serde::Deserialize)]
pub struct Problem {
    group: String,
    all: Vec<String>,
    except: Vec<String>,
}

impl Problem {
    /// Each with whether it is excluded.
    pub fn patterns(&self) -> impl Iterator<Item = (&str, bool)> {
        self.all
            .iter()
            .map(|pattern| (&**pattern, false))
            .chain(self.except.iter().map(|pattern| (&**pattern, true)))
    }

    fn is_empty(&self, tool: &str) -> Option<bool> {
        match tool {
            "derivre" => Parsed::new(self)?.is_empty(Derivre),
            "RE#" => Parsed::new(self)?.is_empty(resharp_algebra::RegexBuilder::new()),
            _ => {
                let (syntax, budget) = (Syntax { unicode: true, ..Syntax::default() }, Budget::default());
                let factor = |(pattern, is_excluded)| {
                    Language::parse(pattern, syntax, &budget)
                        .ok()
                        .map(|language| if is_excluded { !&language } else { language })
                };
                Language::all(self.patterns().map(factor).collect::<Option<Vec<_>>>()?).is_empty(&budget).ok()
            }
        }
    }
}

/// Solves the problem on standard input, and prints the answer and the seconds. It runs as a process of its
/// own, because a solver can be neither stopped nor kept from crashing.
pub fn solve_alone(tool: String) {
    let mut line = String::new();
    std::io::stdin().read_to_string(&mut line).unwrap();
    let problem: Problem = serde_json::from_str(&line).unwrap();
    let solve = move || {
        let (first, mut best, mut answer) = (Instant::now(), Duration::MAX, None);
        for _ in (0..RUNS).take_while(|_| first.elapsed() < TIME_FOR_RUNS) {
            let start = Instant::now();
            answer = problem.is_empty(&tool);
            best = best.min(start.elapsed());
        }
        println!("{}", serde_json::json!(answer.map(|answer| (answer, best.as_secs_f64()))));
        std::process::exit(0);
    };
    std::thread::Builder::new().stack_size(STACK).spawn(solve).unwrap();
    std::thread::sleep(LIMIT);
}

fn solve(tool: &str, line: &str) -> Option<(bool, f64)> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut child = command
        .args(["--solve", tool])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), line.as_bytes()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).ok().flatten()
}

pub fn run(bench: &Bench, path: &Path) {
    let name = format!("solvers, {}", stem(path));
    if !bench.wants(&name) {
        return;
    }
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let (mut results, mut skipped) = (Vec::new(), 0);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let problem: Problem = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {line}"));
        if Parsed::new(&problem).is_none() {
            skipped += 1;
            continue;
        }
        let found = TOOLS.map(|tool| solve(tool, line));
        let mut answers = found.iter().flatten().map(|&(answer, _)| answer);
        let first = answers.next();
        assert!(answers.all(|answer| Some(answer) == first), "the tools disagree on {line}: {found:?}");
        results.push((problem.group, found.map(|found| found.map(|(_, seconds)| seconds))));
    }
    for group in results.chunk_by(|a, b| a.0 == b.0) {
        print_row(&format!("{name}, {}", group[0].0), group);
    }
    print_row(&format!("{name}, all but {skipped} with assertions"), &results);
}

/// Geometric means, and for each peer the problem on which it does best against limitgen.
fn print_row(name: &str, results: &[(String, [Option<f64>; 3])]) {
    let times =
        |tool: usize| results.iter().map(move |(_, times)| times[tool].unwrap_or(LIMIT.as_secs_f64()));
    let mean = |tool| (times(tool).map(f64::ln).sum::<f64>() / results.len() as f64).exp();
    let unsolved = |tool: usize| results.iter().filter(|(_, times)| times[tool].is_none()).count();
    let peers = [1, 2].map(|peer| {
        let worst = times(peer).zip(times(0)).map(|(theirs, ours)| theirs / ours).fold(f64::MAX, f64::min);
        format!(
            "{} {:.1}×, at worst {worst:.3}×, {} unsolved",
            TOOLS[peer],
            mean(peer) / mean(0),
            unsolved(peer)
        )
    });
    println!(
        "| {name} ({}) | {:.1?}, {} unsolved | {} |",
        results.len(),
        crate::show(mean(0)),
        unsolved(0),
        peers.join("; ")
    );
}
