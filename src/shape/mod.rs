//! What strings look like: their runs and marks, and the dates and check digits among those.
//!
//! Three jobs rest on that. [`template`] is exact: it finds what all templates that hold some examples
//! have in common. [`draw`] and [`infer`] are statistical: one proposes new strings, and the other writes a
//! pattern. No guarantee depends on those two.

mod calendar;
mod choices;
mod columns;
pub(crate) mod draw;
mod infer;
mod reading;
mod rule;
mod tally;
pub(crate) mod template;

pub(crate) use infer::shapes_of;
pub use infer::{Inferred, Shape, infer};
pub(crate) use rule::Format;
