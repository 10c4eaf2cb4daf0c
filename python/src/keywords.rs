//! The keywords that `generate`, `play` and `sweep` share.

use limitgen::Options;
use limitgen::generator::Groups;
use pyo3::prelude::*;

use crate::bridge::{raise, released};
use crate::family::Family;
use crate::language::Language;

pub struct Keywords<'a, 'py> {
    pub pick: Option<&'a str>,
    pub horizon: Option<usize>,
    pub noise: u32,
    pub seed: u64,
    pub groups: Vec<Bound<'py, PyAny>>,
    pub tolerance: Option<&'a Bound<'py, PyAny>>,
}

impl Keywords<'_, '_> {
    pub fn options(self, py: Python, family: &Family) -> PyResult<Options> {
        let limits = family.loading.limits.clone();
        let mut groups = Vec::new();
        for group in &self.groups {
            groups.push((group.str()?.to_string(), Language::from_argument(group)?.get().inner.clone()));
        }
        let tolerance = match self.tolerance {
            Some(given) => given.str()?.to_str()?.parse().map_err(raise)?,
            None => Groups::USUAL_TOLERANCE,
        };
        Ok(Options {
            pick: self.pick.map(str::parse).transpose().map_err(raise)?,
            horizon: self.horizon,
            noise: self.noise as usize,
            seed: self.seed,
            groups: released(py, || Groups::if_any(&groups, tolerance, &limits.budget()))?,
            limits,
            ..Options::default()
        })
    }
}
