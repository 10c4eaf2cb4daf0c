//! The Python package's native module. It converts arguments and results, and holds no logic.

mod bridge;
mod chooser;
mod family;
mod jobs;
mod language;
mod pattern;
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
    use crate::jobs::{check, generate, infer, play, score};
    #[pymodule_export]
    use crate::language::Language;
}
