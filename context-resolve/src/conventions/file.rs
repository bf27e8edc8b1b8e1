//! A conventions file that is built into the program.

use std::sync::OnceLock;

use super::Conventions;

/// The text of a file in `conventions/`, parsed when its language is first met.
pub(crate) struct ConventionFile {
    text: &'static str,
    parsed: OnceLock<Conventions>,
}

impl ConventionFile {
    pub const fn new(text: &'static str) -> Self {
        Self {
            text,
            parsed: OnceLock::new(),
        }
    }

    pub fn get(&self) -> &Conventions {
        // The test below proves that every file parses.
        self.parsed
            .get_or_init(|| toml::from_str(self.text).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use context_core::internal::{Language, LightLanguage};

    use super::Conventions;
    use crate::languages::HasLanguage;

    #[test]
    fn every_file_parses() {
        let light = Language::Light(LightLanguage::Sql);
        for language in Language::ALL.iter().chain([&light]) {
            let parsed = toml::from_str::<Conventions>(language.semantics().conventions.text);
            assert_eq!(parsed.err(), None, "{language:?}");
        }
    }
}
