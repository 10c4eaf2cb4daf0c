//! Every quantity of `check`, against the worked examples and against brute force.

use limitgen::analysis::{LanguageReport, Quantity, Report, Verdict, check};
use limitgen::{Family, Limits};
use proptest::prelude::*;

use crate::reference::{Reference, largest_finite_core, references, subsets};
use crate::support::{built_in, families, list, seeded, toml, worked};

fn checked(family: &Family) -> Report {
    check(family, 1, &Limits::default()).unwrap()
}

fn tell_tales(report: &Report, which: fn(&LanguageReport) -> &Option<Vec<String>>) -> String {
    let listed = report.languages.iter().filter_map(|row| {
        Some(format!(
            "T{}={}",
            row.index,
            which(row).as_ref().filter(|strings| !strings.is_empty())?.join(",")
        ))
    });
    listed.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_worked_examples() {
    for (name, expected) in [
        ("evens", "0,0 | 1,2 | 0,0 | 0 | 0 | 0 | T2=1"),
        ("zero", "0,0 | 1,2 | 0,0 | 0 | 0 | 0 | "),
        ("slide", "0,95,100 | 1,96,101 | 0,95,100 | 100 | 0 | 102 | T3=95"),
        ("rays", "0,0,0,0 | 1,2,3,4 | 0,0,0,0 | 0 | 0 | 0 | T1=-3 T3=-1 T4=-2"),
        ("holes", "0,0,0,0 | 1,2,3,4 | 0,0,0,0 | 0 | 0 | 0 | T1=0,1,2"),
        ("blocks", "0,1,0,2,0,3 | 1,2,3,4,5,6 | 0,1,0,2,0,3 | 3 | 0 | 5 | "),
        ("pareto", "0,10,3 | 1,11,4 | 0,10,0 | 10 | 0 | 12 | "),
        ("dup", "0,0,1 | 1,2,3 | 0,0,1 | 1 | 0 | 3 | "),
        ("star3", "0,1,1 | 1,2,3 | 0,1,1 | 1 | 1 | 3 | "),
        ("wide3", "0,2,2 | 1,3,3 | 0,2,2 | 2 | 0 | 4 | "),
        ("wide4", "0,2,2,2 | 1,3,3,4 | 0,2,2,2 | 2 | 2 | 4 | "),
        ("counter", "0,0,903 | 1,2,904 | 0,0,903 | 903 | 0 | 906 | "),
    ] {
        let report = checked(&worked(name));
        let column = |of: fn(&LanguageReport) -> &Option<Quantity>| {
            report
                .languages
                .iter()
                .map(|row| of(row).as_ref().unwrap().to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        let dimensions = [&report.closure_dimension, &report.feedback_dimension, &report.noisy_dimension]
            .map(ToString::to_string);
        let columns = [
            column(|row| &row.m),
            column(|row| &row.t_star),
            column(|row| &row.m_pareto),
            dimensions.join(" | "),
            tell_tales(&report, |row| &row.tell_tale),
        ];
        assert_eq!(columns.join(" | "), expected, "{name}");
    }
    assert_eq!(tell_tales(&checked(&worked("rays")), |row| &row.weak_tell_tale), "T1=-3");
    assert_eq!(tell_tales(&checked(&worked("holes")), |row| &row.weak_tell_tale), "");
    assert_eq!(tell_tales(&checked(&built_in("rays").first(9)), |row| &row.weak_tell_tale), "T1=-7");
}

#[test]
fn the_formats_are_exact() {
    let report = checked(&built_in("formats"));
    let text = serde_json::to_string(&report).unwrap();
    assert!(
        ![">=", "unknown", r#""finite""#, "smallest\":false"].iter().any(|inexact| text.contains(inexact)),
        "{text}"
    );
}

#[test]
fn a_small_budget_gives_lower_bounds_and_never_a_wrong_exact_value() {
    let exact = checked(&built_in("counters"));
    let mut inexact = 0;
    for steps in (8..22).map(|power| 1 << power) {
        let report = check(&built_in("counters"), 1, &Limits { steps, ..Limits::default() }).unwrap();
        for (found, truth) in [
            (&report.closure_dimension, &exact.closure_dimension),
            (&report.noisy_dimension, &exact.noisy_dimension),
        ] {
            assert!(if found.exact {
                found == truth
            } else {
                found.value <= truth.value && found.to_string().starts_with(">=")
            });
            inexact += usize::from(!found.exact);
        }
    }
    assert!(inexact > 0 && exact.closure_dimension.to_string() == "56711856527710922180500221");
}

#[test]
fn infinite_families_are_decided_or_unknown_with_a_reason() {
    let wide = r"alphabet = '[\x00-\x7F]'";
    for (text, verdicts) in [
        (format!("{wide}\n[[language]]\nfor.w = '(?s).*'\npattern = '(?s)id-${{w}}.*'"), [Verdict::Yes, Verdict::Yes]),
        (format!("{wide}\n[[language]]\npattern = '(?s).*'\n[[language]]\nfor.w = '(?s).*'\nexcept = '${{w}}'"), [Verdict::No, Verdict::Yes]),
        (format!("{wide}\n[[language]]\npattern = '(?s).*'\n[[language]]\nfor.w = '.+'\nexcept = '${{w}}.*'"), [Verdict::No, Verdict::No]),
        ("[[language]]\nfor.n = { integers = { min = 0 } }\nany = ['a{0,${n}}b*', 'c+']\n[[language]]\nfor.k = '[2-3]'\npattern = 'a*b*|(c|c{${k}})+'".into(), [Verdict::No, Verdict::No]),
        ("[[language]]\nfor.w = '[ab]+'\npattern = '.*${w}.*'".into(), [Verdict::Yes; 2]),
        ("search = true\n[[language]]\nfor.w = '[ab]+'\npattern = '${w}'".into(), [Verdict::Yes; 2]),
        ("search = true\n[[language]]\nfor.w = '[ab]+'\nexcept = '${w}'".into(), [Verdict::Unknown; 2]),
        ("[[language]]\nfor.n = { integers = { min = 0 } }\nany = ['${n}', 'a{${n}}']".into(), [Verdict::Unknown; 2]),
    ] {
        let found = limitgen::analysis::check(&toml(&text).unwrap(), 1, &Limits::default()).unwrap().learnability;
        assert_eq!([found.identifiable, found.exhaustive], verdicts, "{text}: {found:?}");
        assert_eq!(found.reason.is_some(), verdicts[0] == Verdict::Unknown);
    }
}

#[test]
fn a_tell_tale_of_an_infinite_family_is_shrunk() {
    let family = toml("[[language]]\nintegers = {}\n[[language]]\nfor.i = { integers = { min = -5000 } }\nintegers = { min = '${i}' }").unwrap();
    let report = checked(&family);
    assert_eq!(report.languages[0].tell_tale, Some(vec!["-5001".to_owned()]));
    assert_eq!(report.closure_dimension.to_string(), ">=0");
}

/// Each signature that occurs, as a bit mask, with the size of its atom. `None` is infinite.
type Atoms = Vec<(u32, Option<usize>)>;

fn atoms(languages: &[&Reference]) -> Atoms {
    let atom = |mask: u32| {
        (0..).zip(languages).fold(Reference::all([]), |all, (bit, one)| {
            all.combine(one, |a, b| a && b == (mask >> bit & 1 == 1))
        })
    };
    (0..1 << languages.len())
        .map(|mask| (mask, atom(mask).small_size()))
        .filter(|&(_, size)| size != Some(0))
        .collect()
}

fn core(atoms: &Atoms, alive: u32) -> Option<usize> {
    atoms.iter().filter(|(mask, _)| mask & alive == alive).map(|&(_, size)| size).sum()
}

/// The feedback game with no pruning and no memory.
fn feedback(atoms: &Atoms, alive: u32, shown: usize) -> usize {
    let after_answer = |alive: u32| {
        feedback(atoms, alive, shown + 1).max(if core(atoms, alive) == Some(shown + 1) {
            shown + 1
        } else {
            0
        })
    };
    let best_query = |alive: u32| {
        let cuts = atoms.iter().map(|(mask, _)| mask & alive).filter(|&yes| yes != 0 && yes != alive);
        cuts.map(|yes| after_answer(yes).max(after_answer(alive & !yes))).min().unwrap_or(0)
    };
    let can_show = |&holding: &u32| {
        holding != 0 && (holding != alive || core(atoms, alive).is_none_or(|size| shown < size))
    };
    atoms.iter().map(|(mask, _)| mask & alive).filter(can_show).map(best_query).max().unwrap_or(0)
}

/// Tries every sample, as a number of strings from each atom. More than `noise` from an infinite
/// atom would leave only languages that hold all of it.
fn noisy(atoms: &Atoms, languages: usize, noise: usize, sample: &[usize]) -> usize {
    if let Some((_, size)) = atoms.get(sample.len()) {
        return (0..=size.unwrap_or(noise))
            .map(|count| noisy(atoms, languages, noise, &[sample, &[count]].concat()))
            .max()
            .unwrap();
    }
    let misses = |bit: usize| {
        atoms
            .iter()
            .zip(sample)
            .filter(|((mask, _), _)| mask >> bit & 1 == 0)
            .map(|(_, count)| count)
            .sum::<usize>()
    };
    let alive = (0..languages).filter(|&bit| misses(bit) <= noise).map(|bit| 1 << bit).sum();
    if alive != 0 && core(atoms, alive).is_some() { sample.iter().sum() } else { 0 }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn complexities_and_the_pareto_order(patterns in families(7)) {
        let (report, twins) = (checked(&list(&patterns)), references(&patterns));
        let (mut earlier, mut order, mut most) = (Vec::new(), Vec::<(&Reference, usize)>::new(), 0);
        for (row, (_, twin)) in report.languages.iter().zip(&twins) {
            prop_assert_eq!(row.size.to_string(), twin.size().to_string());
            prop_assert_eq!(row.m.is_some(), twin.is_infinite());
            let Some(found) = &row.m else { continue };
            let m = largest_finite_core(twin, &earlier);
            prop_assert_eq!(found.to_string(), m.to_string());
            prop_assert_eq!(Reference::all(row.m_languages.iter().map(|index| &twins[index - 1].1)).small_size().unwrap_or(0), m);
            let score = |place: usize| largest_finite_core(twin, &order[..place].iter().map(|&(before, _)| before).collect::<Vec<_>>());
            let place = (1..=order.len()).rfind(|&place| score(place) > order[place - 1].1).unwrap_or(0);
            prop_assert_eq!(row.m_pareto.as_ref().unwrap().to_string(), score(place).to_string());
            order.insert(place, (twin, score(place)));
            earlier.push(twin);
            most = most.max(m);
        }
        prop_assert_eq!(report.closure_dimension.to_string(), most.to_string());
    }

    #[test]
    fn feedback_and_noisy_dimensions(patterns in families(5), noise in 0..3usize) {
        let (report, twins) = (check(&list(&patterns), noise, &Limits::default())?, references(&patterns));
        let distinct = report.languages.iter().zip(&twins).filter(|(row, _)| row.m.is_some() && row.duplicate_of.is_none());
        let languages: Vec<&Reference> = distinct.map(|(_, (_, twin))| twin).collect();
        let atoms = atoms(&languages);
        prop_assert_eq!(report.feedback_dimension.to_string(), feedback(&atoms, (1 << languages.len()) - 1, 0).to_string());
        prop_assert_eq!(report.noisy_dimension.to_string(), noisy(&atoms, languages.len(), noise, &[]).to_string());
    }

    #[test]
    fn containment_and_smallest_tell_tales(patterns in families(7)) {
        let patterns = [patterns.join("|")].into_iter().chain(patterns).collect::<Vec<_>>();
        let (report, twins) = (checked(&list(&patterns)), references(&patterns));
        for (row, (index, upper)) in report.languages.iter().zip(&twins) {
            let (equal, below): (Vec<_>, Vec<_>) = twins.iter().filter(|(_, lower)| lower.is_subset(upper)).partition(|(_, lower)| upper.is_subset(lower));
            prop_assert_eq!(row.duplicate_of, Some(equal[0].0).filter(|first| first < index));
            prop_assert_eq!(&row.contains, &below.iter().map(|(index, _)| *index).collect::<Vec<_>>());
            for (found, weak) in [(&row.tell_tale, false), (&row.weak_tell_tale, true)] {
                let rivals: Vec<&Reference> = below.iter().map(|(_, lower)| lower).filter(|lower| !weak || (lower.is_infinite() && upper.minus(lower).is_infinite())).collect();
                let tells = |sample: &[String]| sample.iter().all(|string| upper.contains(string)) && !rivals.iter().any(|lower| sample.iter().all(|string| lower.contains(string)));
                let mut kinds = upper.first(150);
                kinds.sort_by_key(|string| rivals.iter().map(|lower| lower.contains(string)).collect::<Vec<_>>());
                kinds.dedup_by_key(|string| rivals.iter().map(|lower| lower.contains(string)).collect::<Vec<_>>());
                let found = found.as_ref().unwrap();
                prop_assert!(tells(found) && row.tell_tale_smallest && row.weak_tell_tale_smallest);
                prop_assert!(!subsets(&kinds).any(|sample| sample.len() < found.len() && tells(&sample)));
            }
        }
    }
}
