//! Language generation in the limit, for families of regular languages.
//!
//! Give it a [`Family`] of candidate languages and a few examples from an unknown member. A
//! [`Session`] writes new strings of that member, and says which of them are certain.
//!
//! ```
//! use limitgen::{Algorithm, Family, Loading, Options, Session};
//!
//! let family = Family::from_patterns(&["[a-z]+", "(ab)+", "[0-9]+"], &Loading::default())?;
//! let mut session = Session::new(&family, Algorithm::Cautious, &Options::default())?;
//! session.observe("abab");
//! let new = session.generate()?.unwrap();
//! assert_eq!(new.string.replace("ab", ""), "");
//! assert_eq!(new.certain, Some(true));
//! # Ok::<(), limitgen::Error>(())
//! ```
//!
//! | for | see |
//! |---|---|
//! | sets of strings: algebra, size, order, sampling | [`Language`] |
//! | the questions that algorithms ask | [`oracle`] |
//! | the algorithms, and writing your own | [`generator`] |
//! | running one on examples | [`session`] |
//! | a pattern for some examples | [`infer`] |
//! | adversaries, a referee, and sweeps | [`game`] |
//! | bounds, learnability, dead rules, scoring | [`analysis`] |
//! | what the oracles cost | [`cost`] |
//!
//! Every answer is exact. One that would cost more than its [`Limits`] allow is an [`Error::Limit`].

// Each layer imports only from those before it.
#[doc(hidden)]
pub mod text;

mod error;

mod limits;

mod lines;

mod automaton;

mod expr;

mod pattern;

mod language;

mod shape;

mod family;

pub mod oracle;

pub mod analysis;

pub mod generator;

pub mod session;

pub mod game;

pub mod cost;

#[cfg(feature = "pictures")]
pub mod pictures;

pub use automaton::{Extent, Finiteness, Pump};
pub use error::{Diagnostic, Error, ErrorKind, LimitReached, Resource, Result, Setting, Spelling};
pub use family::{BUILT_IN, BUILT_IN_EXAMPLES, Definition, Family, FamilyFile, FileFormat, Loading, Member};
pub use generator::{Algorithm, Generator, Options, Pick};
pub use language::{
    Chooser, Compared, Language, Matcher, Relation, Samples, Sampling, Size, StringSet, Strings,
    shortlex_order,
};
pub use limits::{Budget, Cancel, Limits, Spent, Tally};
pub use lines::Lines;
pub use num_bigint::BigUint;
pub use pattern::{Dialect, Syntax};
pub use session::{Generated, Session};
pub use shape::{Inferred, Shape, infer};
