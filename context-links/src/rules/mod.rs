//! The format of a rule file. `docs/links.md` explains each field.

mod built_in;
mod check;
mod load;
mod template;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use load::Rules;
pub use template::{Filter, Patterns, Selector, Step, Template, matches_glob};

/// A kind of link.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Channel {
    #[serde(skip)]
    pub name: String,
    pub keys: Keys,
    pub reach: Reach,
    /// How much its links matter in a trace, up to the default of 1.
    pub weight: Option<f32>,
    /// What a question may call it.
    pub words: Patterns,
    /// Keys too common to join two endpoints, unless they are proven to be on one bus.
    pub common: Patterns,
    /// For each method, the words by which a question names it, as stems once loaded.
    pub verbs: BTreeMap<String, Patterns>,
}

/// How the keys of a channel are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keys {
    /// As text, where a handler's may have wildcards.
    #[default]
    Text,
    Url,
    /// As methods that a `.proto` file declares.
    Procedure,
    /// As names joined by dots, of which a sender may have more in front.
    Path,
    /// As names of tables, whatever their case and number.
    Table,
}

/// Which programs a channel connects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    #[default]
    Repository,
    SameProgram,
    OtherPrograms,
    /// Nothing in the code sends on it, as on a schedule.
    Outside,
}

/// What a rule makes of the syntax that it matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Sends,
    Handles,
    Declares,
    Mounts,
    Groups,
    Values,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    #[serde(skip)]
    pub purpose: Purpose,
    pub languages: Patterns,
    pub channel: String,

    // What it matches.
    pub call: Patterns,
    pub annotation: Patterns,
    pub definition: Patterns,
    pub export: Patterns,
    pub base: Patterns,
    pub compare: Patterns,
    pub sql: Patterns,
    pub entry: Patterns,

    // Conditions.
    pub words: Patterns,
    pub path: Patterns,
    pub on: Patterns,
    pub not_on: Patterns,
    pub extends: Patterns,
    pub when: Vec<(Template, Patterns)>,
    pub unless: Vec<(Template, Patterns)>,

    // What it yields.
    pub each: Option<Selector>,
    pub key: Option<Template>,
    pub base_url: Option<Selector>,
    pub method: Option<Template>,
    pub name: Option<Template>,
    pub service: Option<Selector>,
    pub bus: Option<Selector>,
    pub handler: Option<Selector>,
    pub handler_file: Option<Template>,
    pub member: Option<Template>,
    /// Rows of methods, a suffix for the key, and a member of the handler.
    pub actions: Vec<(String, String, String)>,
    pub only: Option<Selector>,
    pub except: Option<Selector>,
    /// A library may supply the members that the handler lacks.
    pub inherits: bool,
    /// It does not match unless the handler is found.
    pub required: bool,
    pub inferred: bool,
    /// It only builds the key, for a page to use later, so a trace does not run on through it.
    pub passive: bool,
    /// The pattern is so loose that a match counts only if it has a partner.
    pub partnered: bool,
    /// The mounts around it add no prefix.
    pub absolute: bool,
    /// What stands for each placeholder of a route or its prefixes.
    pub tokens: BTreeMap<String, Template>,

    // Of mounts and groups.
    pub prefix: Option<Template>,
    pub child: Option<Selector>,
    pub child_file: Option<Template>,
    pub whole_program: bool,
    pub append: BTreeMap<String, Template>,
    pub set: BTreeMap<String, Template>,

    // Of values.
    pub value: Vec<Template>,
}

impl Rule {
    fn matchers(&self) -> [&Patterns; 8] {
        [
            &self.call,
            &self.annotation,
            &self.definition,
            &self.export,
            &self.base,
            &self.compare,
            &self.sql,
            &self.entry,
        ]
    }

    /// Words of which a file must hold one for the rule to match in it. `None` if there are no such.
    pub fn triggers(&self) -> Option<Vec<&str>> {
        let lists = if self.words.is_empty() {
            self.matchers().to_vec()
        } else {
            vec![&self.words]
        };
        let words: Vec<_> = lists
            .iter()
            .flat_map(|list| &list.0)
            .map(|word| word.trim_matches(['$', '!', '?']))
            .collect();
        (!words.iter().any(|word| word.contains('*'))).then_some(words)
    }

    /// Whether the path is one that the rule applies to. Patterns see it with a leading `/`.
    pub fn allows_path(&self, path: &str) -> bool {
        self.path.is_empty() || self.path.matches(&format!("/{path}"))
    }

    /// Whether a send names its handler, as a job's dispatch does.
    pub fn is_direct(&self) -> bool {
        self.purpose == Purpose::Sends && self.has_handler()
    }

    pub fn has_handler(&self) -> bool {
        self.handler.is_some() || self.handler_file.is_some()
    }
}
