//! The built-in algorithms by name.

use std::fmt;
use std::str::FromStr;

use super::cautious::Cautious;
use super::critical::Critical;
use super::critical_membership::CriticalMembership;
use super::exhaustive::Exhaustive;
use super::feedback::Feedback;
use super::first_consistent::FirstConsistent;
use super::identify::Identify;
use super::identify_feedback::IdentifyFeedback;
use super::noisy::Noisy;
use super::non_uniform::NonUniform;
use super::pareto::Pareto;
use super::patient::Patient;
use super::representative::Representative;
use super::uniform::Uniform;
use super::vote::Vote;
use super::{Generator, MembershipGenerator, Options};
use crate::error::{Error, ErrorKind, Result, choose};
use crate::family::Family;
use crate::family::automatic::Condition;

/// The built-in generators and identifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Intersects all the languages that fit, for as long as that leaves an unused string.
    #[default]
    Cautious,
    /// Charikar and Pabbaraju's: intersects those that fit and keep the intersection infinite.
    NonUniform,
    /// The same in the Pareto-optimal order.
    Pareto,
    /// The first language that fits.
    FirstConsistent,
    /// The closure: intersects all the languages of the whole family that fit.
    Uniform,
    /// Kleinberg and Mullainathan's, with inclusion tests.
    Critical,
    /// Kleinberg and Mullainathan's, with membership alone.
    CriticalMembership,
    /// Goes on to cover the target, with inclusion tests.
    Exhaustive,
    /// Goes on to cover the target, with membership and weak tell-tales.
    ExhaustiveMembership,
    /// Kleinberg, Peale and Reingold's: a weighted vote, which makes few mistakes.
    Vote,
    /// Cai, Li, Shen, Wang and Zhang's: writes half of the target before it is shown.
    Patient,
    /// After Raman and Raman, for an unknown amount of noise.
    Noisy,
    /// After Peale, Raman and Reingold: keeps each group's share.
    Representative,
    /// Asks one question a round, by the optimal strategy. Only for games.
    Feedback,
    /// Names the target, by Angluin's tell-tales. Only for games.
    Identify,
    /// Names the target, with one question a round. Only for games.
    IdentifyFeedback,
}

impl Algorithm {
    /// Every algorithm with its name.
    pub const ALL: [(&'static str, Self); 16] = [
        ("cautious", Self::Cautious),
        ("non-uniform", Self::NonUniform),
        ("pareto", Self::Pareto),
        ("first-consistent", Self::FirstConsistent),
        ("uniform", Self::Uniform),
        ("critical", Self::Critical),
        ("critical-membership", Self::CriticalMembership),
        ("exhaustive", Self::Exhaustive),
        ("exhaustive-membership", Self::ExhaustiveMembership),
        ("vote", Self::Vote),
        ("patient", Self::Patient),
        ("noisy", Self::Noisy),
        ("representative", Self::Representative),
        ("feedback", Self::Feedback),
        ("identify", Self::Identify),
        ("identify-feedback", Self::IdentifyFeedback),
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// Whether it needs a referee, to answer its queries or to judge its guesses.
    pub fn needs_game(self) -> bool {
        matches!(self, Self::Feedback | Self::Identify | Self::IdentifyFeedback)
    }

    /// A fresh generator for this family.
    ///
    /// # Errors
    /// [`ErrorKind::Unsupported`] where the theory does not define it, bad options, or a limit.
    pub fn build(self, family: &Family, options: &Options) -> Result<Box<dyn Generator>> {
        if !matches!(self, Self::Cautious | Self::Uniform) {
            family.require_numbered()?;
        }
        let budget = family.account(&options.limits)?.budget();
        Ok(match self {
            Self::Cautious => Box::<Cautious>::default(),
            Self::NonUniform => Box::<NonUniform>::default(),
            Self::Pareto => Box::new(Pareto::new(family)),
            Self::FirstConsistent => Box::new(FirstConsistent),
            Self::Uniform => Box::new(Uniform::new(family, options.noise, &budget)?),
            Self::Critical => Box::<Critical>::default(),
            Self::CriticalMembership => Box::new(CriticalMembership::new(family, &budget)?),
            Self::Exhaustive => Box::<Exhaustive>::default(),
            Self::ExhaustiveMembership => Box::new(Identify::new(family, Condition::Weak)?),
            Self::Vote => Box::new(Vote::new(family)?),
            Self::Patient => Box::<Patient>::default(),
            Self::Noisy => Box::new(Noisy::new(family)?),
            Self::Representative => Box::new(Representative::new(family, options.groups.as_ref(), &budget)?),
            Self::Feedback => Box::new(Feedback::new(family)?),
            Self::Identify => Box::new(Identify::new(family, Condition::Angluin)?),
            Self::IdentifyFeedback => Box::new(IdentifyFeedback),
        })
    }

    pub(crate) fn build_for_membership(
        self,
        family: &Family,
        options: &Options,
    ) -> Result<Box<dyn MembershipGenerator>> {
        match self {
            Self::FirstConsistent => Ok(Box::new(FirstConsistent)),
            Self::CriticalMembership => {
                Ok(Box::new(CriticalMembership::new(family, &options.limits.budget())?))
            }
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                format!(
                    "`{self}` needs more than membership queries; this adversary plays critical-membership and first-consistent"
                ),
            )),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("algorithm", name, &Self::ALL)
    }
}
