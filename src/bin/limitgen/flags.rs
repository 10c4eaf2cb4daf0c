//! The command line's names for the settings that the library's messages suggest.

use limitgen::{Resource, Setting};

pub fn flag(setting: Setting) -> String {
    match setting {
        Setting::Limit(Resource::Steps) => "--max-steps",
        Setting::Limit(Resource::Memory) => "--max-memory",
        Setting::Limit(Resource::Nesting) => "--max-nesting",
        Setting::Limit(Resource::PatternLength) => "--max-pattern",
        Setting::Limit(Resource::LineLength) => "--max-line",
        Setting::Horizon => "--horizon",
        Setting::Noise(noise) => return format!("--noise {noise}"),
        Setting::Groups => "--group",
        Setting::JsonLines => "--from json",
        Setting::SkipInvalid => "--skip-invalid",
        Setting::First => "--first N",
        Setting::Dialect => "--dialect",
        Setting::Depth => "--depth N",
        Setting::Include => "--include FILE",
        Setting::Format => "--family-format",
        Setting::List => "`limitgen list`",
    }
    .into()
}
