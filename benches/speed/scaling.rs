//! Does the time grow with the job, and no faster? Each row is a job, then ten times that job.

use limitgen::analysis::{Scorer, audit};
use limitgen::game::{Game, Rules, Strategy};
use limitgen::generator::Groups;
use limitgen::{
    Algorithm, BUILT_IN_EXAMPLES, Family, Language, Limits, Loading, Options, Pick, Sampling, Session,
    StringSet, infer,
};

use crate::lists::unlimited;
use crate::workloads::EMAIL;
use crate::{Bench, Timed, time, time_with};

fn addresses(count: usize) -> StringSet {
    Language::new(EMAIL)
        .unwrap()
        .samples(Sampling::default(), &Limits::default())
        .take(count)
        .map(Result::unwrap)
        .collect()
}

fn session(family: &Family, algorithm: Algorithm, pick: Pick) -> Session {
    Session::new(family, algorithm, &Options { pick: Some(pick), ..Options::default() }).unwrap()
}

fn formats() -> Family {
    Family::open("formats", &Loading::default()).unwrap()
}

fn write(session: &mut Session, count: usize) -> usize {
    assert!((0..count).all(|_| session.generate().unwrap().is_some_and(|new| new.certain == Some(true))));
    count
}

/// The defaults of `generate`, on some examples.
fn generate<'a>(family: &Family, examples: impl IntoIterator<Item = &'a str>, count: usize) -> usize {
    let mut session = session(family, Algorithm::Cautious, Pick::Similar);
    examples.into_iter().for_each(|example| session.observe(example));
    write(&mut session, count) + session.summary().unwrap().fitting
}

fn online(algorithm: Algorithm, pick: Pick, rounds: usize) -> Timed {
    let examples = addresses(rounds);
    time(|| {
        let mut session = session(&formats(), algorithm, pick);
        let round = |example| {
            session.observe(example);
            write(&mut session, 1)
        };
        examples.iter().map(round).sum::<usize>()
    })
}

/// The last round must be right: by then every algorithm has settled on the target.
fn refereed(algorithm: Algorithm, rounds: usize) -> Timed {
    let mut rules = Rules::default();
    if algorithm == Algorithm::Representative {
        let group = ("digit first".into(), Language::new("[0-9].*").unwrap());
        rules.options.groups = Some(Groups::new(&[group], Groups::USUAL_TOLERANCE, &unlimited()).unwrap());
    }
    time_with(formats, |family| {
        let mut game = Game::new(family, &family.find("e-mail").unwrap(), &rules).unwrap();
        game.add_algorithm(algorithm).unwrap();
        let mut adversary = Strategy::Random.build(&game, rounds).unwrap();
        let play = |_| game.round(adversary.as_mut()).unwrap().unwrap()[0].correct;
        assert!((0..rounds).map(play).fold(false, |_, latest| latest));
        rounds
    })
}

pub fn run(bench: &Bench) {
    let tenfold = |name: &str, usual: usize, job: &dyn Fn(usize) -> Timed| {
        bench.contrast(&format!("{usual} {name}, then tenfold"), || job(usual), || job(10 * usual));
    };
    tenfold("online rounds of cautious", 100_000, &|rounds| {
        online(Algorithm::Cautious, Pick::Similar, rounds)
    });
    tenfold("online rounds of non-uniform", 100_000, &|rounds| {
        online(Algorithm::NonUniform, Pick::Shortest, rounds)
    });
    // `critical-membership` has no oracle but membership, and is exponential in the strings' length.
    for (name, algorithm) in Algorithm::ALL {
        if algorithm != Algorithm::CriticalMembership {
            tenfold(&format!("refereed rounds of {name}"), 1000, &|rounds| refereed(algorithm, rounds));
        }
    }
    tenfold("patterns in a list", 3000, &|count| {
        let patterns: Vec<String> =
            (0..count).map(|n| format!("(id{n}|[a-z]{{2,{}}})-[0-9]+", 2 + n % 20)).collect();
        time(|| {
            generate(
                &Family::from_patterns(&patterns, &Loading::default()).unwrap(),
                ["abcdefghijklmnopqrs-1"],
                10,
            )
        })
    });
    tenfold("rules to audit", 3000, &|count| {
        let patterns: Vec<String> = (0..count).map(|n| format!("[A-Z]{{2}}-{:x}-[a-z]*", n * 7919)).collect();
        let rules = || Family::from_patterns(&patterns, &Loading::default()).unwrap();
        time(|| {
            assert!(audit(&rules(), &Limits::default(), &|| ()).unwrap().is_empty());
            count
        })
    });
    tenfold("examples", 100_000, &|count| {
        time_with(|| addresses(count), |examples| generate(&formats(), examples.iter(), 10))
    });
    tenfold("characters in an example", 1_000_000, &|length| {
        time_with(|| "ab".repeat(length / 2), |line| generate(&formats(), [line.as_str()], 10))
    });
    tenfold("outputs", 100_000, &|count| {
        time_with(|| addresses(5), |examples| generate(&formats(), examples.iter(), count))
    });
    let shapes = || Family::open("shapes", &Loading::default()).unwrap();
    tenfold("examples on shapes", 100_000, &|count| {
        time_with(|| addresses(count), |examples| generate(&shapes(), examples.iter(), 10))
    });
    tenfold("outputs on shapes", 100_000, &|count| {
        let orders = BUILT_IN_EXAMPLES.iter().find(|(name, _)| *name == "orders").unwrap().1;
        time(|| generate(&shapes(), orders.lines(), count))
    });
    tenfold("examples to infer from", 100_000, &|count| {
        time_with(|| addresses(count), |examples| infer(examples, &Limits::default()).unwrap().pattern.len())
    });
    tenfold("lines to score", 1_000_000, &|count| {
        let outputs = addresses(100_000);
        time(|| {
            let mut scorer =
                Scorer::new(&Language::new(EMAIL).unwrap(), StringSet::default(), &Limits::default())
                    .unwrap();
            outputs.iter().cycle().take(count).for_each(|output| scorer.add(1, output).unwrap());
            let score = scorer.finish(Sampling::default()).unwrap();
            assert_eq!((score.valid, score.distinct), (count as u64, 100_000));
            score.valid
        })
    });
}
