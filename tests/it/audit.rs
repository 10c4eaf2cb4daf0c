//! Dead rules and pairs, against brute force.

use limitgen::analysis::{Finding, audit, audit_pairs};
use limitgen::{Error, Family, Limits, Loading, Syntax};
use proptest::prelude::*;

use crate::reference::{Reference, references};
use crate::support::{families, list, seeded};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn dead_rules_come_with_a_minimal_cause(patterns in families(9)) {
        let (found, twins) = (audit(&list(&patterns), &Limits::default(), &|| ())?, references(&patterns));
        for (index, rule) in &twins {
            let covered = |by: &[usize]| by.iter().fold(rule.clone(), |rest: Reference, other| rest.minus(&twins[other - 1].1)).first(1).is_empty();
            match found.iter().find(|dead| dead.index == *index).map(|dead| &dead.finding) {
                None => prop_assert!(!covered(&Vec::from_iter(1..*index))),
                Some(Finding::Shadowed { by }) => {
                    prop_assert!(covered(by) && by.iter().all(|other| other < index));
                    prop_assert!((0..by.len()).all(|spare| !covered(&[&by[..spare], &by[spare + 1..]].concat())));
                }
                Some(other) => prop_assert!(false, "{:?}", other),
            }
        }
    }

    #[test]
    fn every_pair_comes_in_order(patterns in families(6)) {
        let (twins, mut pairs) = (references(&patterns), Vec::new());
        audit_pairs(&list(&patterns), &Limits::default(), |row| row, |row| {
            pairs.extend(row.into_iter().map(|pair| (pair.i, pair.j, pair.common.to_string(), pair.i_in_j, pair.j_in_i, pair.both)));
            Ok::<_, Error>(())
        })?;
        let expected = twins.iter().flat_map(|(i, a)| twins[*i..].iter().map(move |(j, b)| (*i, *j, a.and(b).size().to_string(), Some(a.is_subset(b)), Some(b.is_subset(a)), a.and(b).first(1).pop())));
        prop_assert_eq!(pairs, expected.collect::<Vec<_>>());
    }
}

#[test]
fn search_rules_with_wide_gaps_are_decided_or_unknown_but_never_cleared() {
    let loading = Loading { syntax: Syntax { search: true, ..Syntax::default() }, ..Loading::default() };
    let rules =
        ["Net/.{0,200} Core/\\d", "\\bPhone.{0,100}Net/", "Net/1.{0,150} Core/9", "Net/.{0,300} Core/9"];
    let findings = |steps| {
        let found = audit(
            &Family::from_patterns(&rules, &loading).unwrap(),
            &Limits { steps, ..Limits::default() },
            &|| (),
        )
        .unwrap();
        found.into_iter().map(|rule| (rule.index, rule.finding)).collect::<Vec<_>>()
    };
    assert_eq!(findings(Limits::default().steps), [(3, Finding::Shadowed { by: vec![1] })]);
    assert!(findings(1000).contains(&(3, Finding::Unknown)));
}

#[test]
fn a_long_list_is_audited_and_checked_in_few_steps() {
    let mut rules: Vec<String> = (0..4000).map(|n| format!("[A-Z]{{2}}-{n:x}-[a-z]{{1,3}}")).collect();
    rules.extend(["(?i)[a-z]{2}-(beef|cafe)-.+", "XY-(ff-a|BeeF-b)", "[0-9]+", "42"].map(String::from));
    let (family, limits) = (list(&rules), Limits { steps: 200_000_000, ..Limits::default() });
    let found = audit(&family, &limits, &|| ()).unwrap().into_iter().map(|rule| (rule.index, rule.finding));
    let expected =
        [(4002, vec![256, 4001]), (4004, vec![4003])].map(|(index, by)| (index, Finding::Shadowed { by }));
    assert_eq!(found.collect::<Vec<_>>(), expected);

    rules.extend(["[A-Z]+-ff-[a-z]+", "[^\\s\\S]"].map(String::from));
    let report = limitgen::analysis::check(&list(&rules), 1, &Limits::default()).unwrap();
    assert_eq!(report.oracles.inclusion, limitgen::analysis::Verdict::Yes);
    assert_eq!(report.languages[4004].contains, [256, 4006]);
    assert_eq!(report.languages[4002].contains, [4004, 4006]);
}
