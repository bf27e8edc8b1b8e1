//! Loads the built-in rule files and a repository's own. A file counts whole or not at all.

use std::collections::BTreeMap;
use std::rc::Rc;

use context_core::internal::Language;
use foldhash::HashMap;
use serde::Deserialize;
use toml::Spanned;

use super::{Channel, Patterns, Purpose, Rule, built_in, check};
use crate::search::stem;
use context_graph::internal::formats::{Reader, line_at};

/// Where a repository keeps rule files of its own.
const OWN_RULES: &str = ".ctx/links";

/// A repository's rules may have a channel of their own under one of these names.
const REPLACEABLE: [&str; 4] = ["graphql", "key", "schedule", "trpc"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RuleFile {
    languages: Patterns,
    environment: Patterns,
    channels: BTreeMap<String, Channel>,
    sends: Vec<Spanned<Rule>>,
    handles: Vec<Spanned<Rule>>,
    declares: Vec<Spanned<Rule>>,
    mounts: Vec<Spanned<Rule>>,
    groups: Vec<Spanned<Rule>>,
    values: Vec<Spanned<Rule>>,
}

/// The offset of a mistake in a rule file, and what it is.
type RuleError = (usize, String);

/// Rules with the language families that they are for.
type Placed = Vec<(Language, Rc<Rule>)>;

/// All the rules that apply to a repository.
#[derive(Default)]
pub struct Rules {
    pub channels: BTreeMap<String, Rc<Channel>>,
    /// The names of the objects that hold environment variables.
    pub environment: Patterns,
    by_family: HashMap<Language, Vec<Rc<Rule>>>,
}

impl Rules {
    /// A broken file becomes a note of the reader.
    pub fn load(reader: &Reader<'_>) -> Self {
        let mut rules = Self::default();
        let mut read = |path: &str, text: &str| {
            rules.read(text).unwrap_or_else(|(offset, mistake)| {
                reader.note(path, Some(line_at(text, offset)), &mistake);
                Vec::new()
            })
        };
        let built_in = built_in::FILES.iter();
        let built_in: Placed = built_in.flat_map(|(name, text)| read(name, text)).collect();
        let files = reader.snapshot.files_in(OWN_RULES).iter();
        let own: Placed = files
            .filter(|file| file.path.ends_with(".toml"))
            .flat_map(|file| read(&file.path, &reader.text(&file.path).unwrap_or_default()))
            .collect();
        // The repository's come first, so that no built-in rule of a later release hides one.
        for (family, rule) in own.into_iter().chain(built_in) {
            rules.by_family.entry(family).or_default().push(rule);
        }
        rules
    }

    pub fn of(&self, family: Language) -> &[Rc<Rule>] {
        self.by_family.get(&family).map_or(&[], Vec::as_slice)
    }

    /// Adds what a file declares, and gives its rules.
    fn read(&mut self, text: &str) -> Result<Placed, RuleError> {
        let file: RuleFile = toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            (offset, error.message().to_owned())
        })?;
        let channels = self.channels.keys().chain(file.channels.keys());
        let channels: Vec<&str> = channels.map(String::as_str).collect();
        let lists = [
            (Purpose::Sends, file.sends),
            (Purpose::Handles, file.handles),
            (Purpose::Declares, file.declares),
            (Purpose::Mounts, file.mounts),
            (Purpose::Groups, file.groups),
            (Purpose::Values, file.values),
        ];
        let mut placed = Vec::new();
        for (purpose, list) in lists {
            for written in list {
                let offset = written.span().start;
                let rule = Rc::new(normalised(written.into_inner(), purpose));
                let families = check::fields(&rule, &channels)
                    .and_then(|()| check::families(&rule, &file.languages))
                    .map_err(|mistake| (offset, mistake))?;
                placed.extend(families.into_iter().map(|family| (family, rule.clone())));
            }
        }
        self.environment.0.extend(file.environment.0);
        for (name, mut channel) in file.channels {
            for word in channel.verbs.values_mut().flat_map(|verbs| &mut verbs.0) {
                *word = stem(word);
            }
            // To replace a channel would change what the rules of other files mean.
            if !self.channels.contains_key(&name) || REPLACEABLE.contains(&name.as_str()) {
                self.channels
                    .insert(name.clone(), Rc::new(Channel { name, ..channel }));
            }
        }
        Ok(placed)
    }
}

/// The rule, with the names that are compared in lower case written so.
fn normalised(mut rule: Rule, purpose: Purpose) -> Rule {
    let conditions = rule.when.iter_mut().chain(&mut rule.unless);
    let lists = conditions.map(|(_, names)| names);
    for names in lists.chain([&mut rule.on, &mut rule.not_on]) {
        names
            .0
            .iter_mut()
            .for_each(|name| *name = name.to_lowercase());
    }
    Rule { purpose, ..rule }
}
