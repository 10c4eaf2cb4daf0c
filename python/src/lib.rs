//! The Python package's native module. It converts arguments and results, and holds no logic.

mod bridge;
mod chooser;
mod family;
mod games;
mod guest;
mod jobs;
mod keywords;
mod language;
mod pattern;
mod round;
mod strings;
mod walk;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::bridge::Limits;
    #[pymodule_export]
    use crate::chooser::Chooser;
    #[pymodule_export]
    use crate::family::Family;
    #[pymodule_export]
    use crate::games::{play, sweep};
    #[pymodule_export]
    use crate::jobs::{check, generate, infer, score};
    #[pymodule_export]
    use crate::language::Language;
    #[pymodule_export]
    use crate::round::Round;
}
