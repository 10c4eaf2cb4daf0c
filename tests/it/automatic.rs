//! What is decided about a whole automatic family, against a long prefix of it.

use limitgen::analysis::{Verdict, check};
use limitgen::oracle::{Closure, Exact, Intersection};
use limitgen::{Budget, Finiteness, Language, Limits, Result, StringSet};
use proptest::prelude::*;

use crate::automatic_families::family;
use crate::support::{first, language, seeded, toml};

#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Angluin,
    Weak,
}

/// Whether a tell-tale of `upper` must rule out `lower`.
fn is_below(lower: &Language, upper: &Language, condition: Condition) -> bool {
    let least_missing = if condition == Condition::Weak { Finiteness::Infinite } else { Finiteness::Finite };
    let budget = Budget::default();
    lower.is_subset(upper, &budget).unwrap() && (upper - lower).finiteness(&budget).unwrap() >= least_missing
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_closure_is_what_a_long_prefix_agrees_on(text in family(), examples in prop::collection::vec("[ab]{0,3}|-?[1-9]", 0..3)) {
        let (family, budget) = (toml(&text)?, Budget::default());
        let mut fitting: Vec<Language> = family.members(600).map(|member| member.unwrap().language).collect();
        let (mut oracle, mut shown) = (Exact::new(&family), StringSet::default());
        for example in examples {
            shown.insert(&example);
            fitting.retain(|language| language.contains(&example, &budget).unwrap());
            let found = match oracle.closure(&shown, true, &budget)? {
                Closure::Strings(strings) => Some(strings),
                Closure::NothingFits => None,
                Closure::Unknown => panic!("the family is automatic"),
            };
            prop_assert_eq!(found.is_some(), !fitting.is_empty());
            for string in first(&language("[ab]{0,4}|-?[0-9]{1,2}"), 250).iter().filter(|_| found.is_some()) {
                let in_all = fitting.iter().all(|language| language.contains(string, &budget).unwrap());
                prop_assert_eq!(found.as_ref().unwrap().contains(string, &budget)?, in_all, "{}", string);
            }
        }
    }

    #[test]
    fn verdicts_come_with_evidence_that_holds(text in family()) {
        let (family, budget) = (toml(&text)?, Budget::default());
        let (report, prefix) = (check(&family, 1, &Limits::default())?, family.members(120).collect::<Result<Vec<_>>>()?);
        let found = &report.learnability;
        for (condition, verdict, lacking) in [(Condition::Angluin, found.identifiable, &found.no_tell_tale), (Condition::Weak, found.exhaustive, &found.no_weak_tell_tale)] {
            prop_assert_eq!(verdict, if lacking.is_some() { Verdict::No } else { Verdict::Yes });
            if let Some(lacking) = lacking {
                // A language without a tell-tale has a sub-language for any sample at all.
                prop_assert!(!lacking.defeats.is_empty());
                let (upper, defeat) = (family.find(&lacking.language)?.language, &lacking.defeats[0]);
                let lower = family.find(&defeat.by)?.language;
                prop_assert!(is_below(&lower, &upper, condition));
                prop_assert!(upper.strings(&Limits::default())?.take(defeat.sample).all(|string| lower.contains(&string.unwrap(), &budget).unwrap()));
            }
            for (row, upper) in report.languages.iter().zip(&prefix) {
                let tell_tale = if condition == Condition::Weak { &row.weak_tell_tale } else { &row.tell_tale };
                prop_assert!(tell_tale.is_some() || verdict == Verdict::No);
                let Some(tell_tale) = tell_tale else { continue };
                let holds = |language: &Language| tell_tale.iter().all(|string| language.contains(string, &budget).unwrap());
                prop_assert!(holds(&upper.language));
                for lower in prefix.iter().filter(|lower| holds(&lower.language)) {
                    prop_assert!(!is_below(&lower.language, &upper.language, condition), "{} defeats {:?}", lower.name, tell_tale);
                }
            }
        }
    }
}
