//! The jobs of `benches/python.py`, which sets its own times beside these. Like Python's calls, they
//! return owned results.

use limitgen::analysis::{Scorer, check};
use limitgen::game::{Game, Rules, Strategy};
use limitgen::{Algorithm, Budget, Family, Language, Limits, Loading, Options, Sampling, Session, StringSet};

use crate::workloads::EMAIL;
use crate::{Bench, time};

const DATE: &str = "(19|20)[0-9]{2}/(0[1-9]|1[0-2])/(0[1-9]|[12][0-9]|3[01])";
const WORDS: [&str; 3] = ["[a-z]{0,12}", "[a-z]*cat[a-z]*", "[a-z]*dog[a-z]*"];
const MANY: usize = 1_000_000;

pub fn run(bench: &Bench) {
    if !bench.wants("as from Python") {
        return;
    }
    let row = |name: &str, expected: usize, job: &dyn Fn() -> usize| {
        bench.race(
            &format!("as from Python: {name}"),
            || time(|| (job() == expected).then_some(expected).expect(name)),
            &[],
        );
    };
    let (language, limits) = (|pattern| Language::new(pattern).unwrap(), Limits::default());
    let open = |name| Family::open(name, &Loading::default()).unwrap();
    let size = |language: Language| {
        usize::try_from(language.size(&Budget::default()).unwrap().finite().unwrap()).unwrap()
    };
    row("compile and count", 200 * 12 * 31, &|| size(language(DATE)));
    row(
        "intersect and count",
        size(Language::all(WORDS.map(language)).minimal(&Budget::default()).unwrap()),
        &|| size(Language::all(WORDS.map(language))),
    );
    row("inclusion", 1, &|| {
        language(DATE).is_subset(&language("[0-9/]+"), &Budget::default()).unwrap().into()
    });

    row("compile and list 74,400", 74_400, &|| {
        std::hint::black_box(language(DATE).strings(&limits).unwrap().map(Result::unwrap).collect::<Vec<_>>())
            .len()
    });

    let (email, formats) = (language(EMAIL), open("formats"));
    let draw =
        || email.samples(Sampling::default(), &limits).take(MANY).map(Result::unwrap).collect::<Vec<_>>();
    let (samples, matcher) = (draw(), email.matcher(&limits).unwrap());
    row("a million in order", MANY, &|| {
        std::hint::black_box(
            email.strings(&limits).unwrap().take(MANY).map(Result::unwrap).collect::<Vec<_>>(),
        )
        .len()
    });
    row("a million samples", MANY, &|| draw().len());
    row("a million tests", MANY, &|| {
        matcher.matches_each(&samples).unwrap().into_iter().filter(|&verdict| verdict).count()
    });
    let generate = |family: &Family| {
        let mut session = Session::new(family, Algorithm::Cautious, &Options::default()).unwrap();
        ["2022-03-14", "2023-11-02", "2024-07-21"].into_iter().for_each(|example| session.observe(example));
        (0..100_000).map_while(|_| session.generate().unwrap()).collect::<Vec<_>>().len()
    };
    row("generate 100,000", 100_000, &|| generate(&formats));
    row("shapes 100,000", 100_000, &|| generate(&open("shapes")));
    row("infer a million", 1, &|| {
        let pattern = limitgen::infer(&samples.iter().collect(), &limits).unwrap().pattern;
        usize::from(pattern.contains('@'))
    });
    row("play 10,000 rounds", 10_000, &|| {
        let family = open("zero");
        let mut game = Game::new(&family, &family.find("2").unwrap(), &Rules::default()).unwrap();
        game.add_algorithm(Algorithm::NonUniform).unwrap();
        let mut adversary = Strategy::Shortlex.build(&game, 10_000).unwrap();
        (0..10_000).map_while(|_| game.round(adversary.as_mut()).unwrap()).collect::<Vec<_>>().len()
    });
    row("check formats", 40, &|| check(&open("formats"), 1, &limits).unwrap().languages.len());
    row("score a million", MANY, &|| {
        let mut scorer = Scorer::new(&email, StringSet::default(), &limits).unwrap();
        (1..).zip(&samples).for_each(|(line, sample)| scorer.add(line, sample).unwrap());
        scorer.finish(Sampling::default()).unwrap().new as usize
    });
}
