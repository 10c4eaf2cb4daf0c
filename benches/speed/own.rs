//! The analyses, which have no peer.

use std::path::Path;

use limitgen::analysis::{self, Verdict};
use limitgen::{Error, Family, Limits, Loading};

use crate::lists::stem;
use crate::{Bench, Timed, on_threads, time, time_with};

/// A name, a set of the integers a and b, and whether that family is identifiable.
const TWO_PARAMETERS: [(&str, &str, Verdict); 3] = [
    ("two holes", "integers = {}\nexcept = '${a}|${b}'", Verdict::No),
    ("two rays", "any = [{ integers = { max = '${a}' } }, { integers = { min = '${b}' } }]", Verdict::No),
    ("intervals", "integers = { min = '${a}', max = '${b}' }", Verdict::Yes),
];

fn open(path: impl AsRef<Path>) -> Family {
    Family::open(path, &Loading { skip_invalid: true, ..Loading::default() }).unwrap()
}

fn check(path: &Path) -> Timed {
    time_with(
        || open(path),
        |family| analysis::check(family, 1, &Limits::default()).unwrap().closure_dimension,
    )
}

pub fn run(bench: &Bench) {
    let exact = || {
        time(|| {
            let report = analysis::check(&open("formats"), 1, &Limits::default()).unwrap();
            assert!(
                report.closure_dimension.exact
                    && report.feedback_dimension.exact
                    && report.noisy_dimension.exact
            );
            report.closure_dimension
        })
    };
    bench.race("check, formats", exact, &[]);
    for (name, exhaustive) in [("rays", Verdict::No), ("holes", Verdict::Yes)] {
        let report = |family: &Family| {
            let found = analysis::check(family, 1, &Limits::default()).unwrap().learnability;
            assert_eq!((found.identifiable, found.exhaustive), (Verdict::No, exhaustive));
            exhaustive
        };
        bench.race(&format!("check, {name}: the whole report"), || time_with(|| open(name), report), &[]);
    }
    for (name, set, identifiable) in TWO_PARAMETERS {
        let text =
            format!("[[language]]\nfor.a = {{ integers = {{}} }}\nfor.b = {{ integers = {{}} }}\n{set}");
        let report = |family: &Family| {
            let found = analysis::check(family, 1, &Limits::default()).unwrap().learnability;
            assert_eq!((found.identifiable, found.exhaustive), (identifiable, Verdict::Yes));
            identifiable
        };
        let family = || Family::from_toml(&text, name, &Loading::default()).unwrap();
        bench.race(&format!("check, two parameters (goal: 1 s): {name}"), || time_with(family, report), &[]);
    }
}

pub fn second_core(bench: &Bench, path: &Path) {
    let audit = || {
        time_with(|| open(path), |family| analysis::audit(family, &Limits::default(), &|| ()).unwrap().len())
    };
    let pairs = || {
        time_with(
            || open(path),
            |family| {
                let mut count = 0;
                let add = |pairs| {
                    count += pairs;
                    Ok::<_, Error>(())
                };
                analysis::audit_pairs(family, &Limits::default(), |pairs| pairs.len(), add).unwrap();
                count
            },
        )
    };
    let jobs: [(&str, &(dyn Fn() -> Timed + Sync)); 3] =
        [("audit", &audit), ("audit --pairs", &pairs), ("check", &|| check(path))];
    for (name, job) in jobs {
        let answer = std::cell::OnceCell::new();
        let on = |threads| {
            let timed = on_threads(threads, job);
            assert_eq!(&timed.answer, answer.get_or_init(|| timed.answer.clone()));
            timed
        };
        bench.contrast(&format!("two cores, then one: {name}, {}", stem(path)), || on(2), || on(1));
    }
}
