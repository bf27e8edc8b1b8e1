//! All the endpoints of a channel, from the files that its rules' words select.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::{Key, Language, Role, path};
use foldhash::{HashMap, HashSet};

use super::Links;
use super::code::{Body, ParsedFile};
use super::endpoint::{Endpoint, Side};
use super::index::Table;
use super::join::Program;
use super::rules::{Channel, Keys, Purpose, Rule};
use super::wrappers::search_word;

/// The most source that one table parses: a few seconds' work.
const MAX_TABLE_BYTES: u64 = 24 << 20;

pub(super) type FilesByFamily = HashMap<Language, Vec<Arc<str>>>;

fn family_of(path: &str) -> Option<Language> {
    Language::of(path).map(Language::family)
}

impl Links<'_, '_> {
    /// The source files in which some accepted rule may match.
    pub(super) fn files_for(&self, accepts: impl Fn(Language, &Rule) -> bool) -> Vec<Arc<str>> {
        let mut chosen = HashSet::default();
        let mut triggered = BTreeMap::<_, Vec<_>>::new();
        for (&family, files) in self.files_by_family() {
            for rule in self
                .rules
                .of(family)
                .iter()
                .filter(|rule| accepts(family, rule))
            {
                match self
                    .triggers(family, rule)
                    .filter(|_| rule.path.is_empty() || !rule.words.is_empty())
                {
                    Some(words) => {
                        for word in words {
                            triggered.entry(word).or_default().push((family, rule));
                        }
                    }
                    None => {
                        chosen.extend(files.iter().filter(|path| rule.allows_path(path)).cloned())
                    }
                }
            }
        }
        let words = Vec::from_iter(triggered.keys().map(String::as_str));
        let rules = Vec::from_iter(triggered.values());
        let mut mentions = self.codebase.mentions(&words);
        mentions.retain(|mention| {
            let (path, family) = (&mention.path, family_of(&mention.path));
            let mut rules = rules[mention.word].iter();
            rules.any(|(own, rule)| Some(*own) == family && rule.allows_path(path))
        });
        chosen.extend(mentions.into_iter().map(|mention| mention.path));
        let mut chosen = Vec::from_iter(chosen);
        chosen.sort_unstable();
        chosen.retain(|path| self.role(path) != Role::Vendored && !self.is_bundle(path));
        let (readable, large): (Vec<_>, Vec<_>) =
            chosen.into_iter().partition(|path| self.is_readable(path));
        for path in large.iter().filter(|path| self.role(path) == Role::Source) {
            (self.reader).note(path, None, &format!("over {} MiB", MAX_PARSED_BYTES >> 20));
        }
        readable
    }

    fn files_by_family(&self) -> &FilesByFamily {
        self.files_by_family.get_or_init(|| {
            let mut by_family = FilesByFamily::default();
            for file in self
                .codebase
                .snapshot()
                .files()
                .filter(|file| file.size <= MAX_PARSED_BYTES)
            {
                if let Some(family) = family_of(&file.path) {
                    by_family.entry(family).or_default().push(file.path.clone());
                }
            }
            by_family
        })
    }

    pub(super) fn role(&self, path: &Arc<str>) -> Role {
        self.roles.get_or(path.clone(), || Role::of(path))
    }

    /// A bundle is a copy of code that stands elsewhere, and takes seconds to follow.
    pub(super) fn is_bundle(&self, path: &str) -> bool {
        path.contains(".min.") || self.codebase.is_bundle(path)
    }

    /// Whether a file is small enough to be searched for links.
    pub(super) fn is_readable(&self, path: &str) -> bool {
        let file = self.codebase.snapshot().file(path);
        file.is_some_and(|file| file.size <= MAX_PARSED_BYTES)
    }

    fn triggers(&self, family: Language, rule: &Rule) -> Option<Vec<String>> {
        let channel = self.rules.channels.get(&rule.channel);
        match rule.triggers() {
            None if channel.is_some_and(|channel| channel.keys == Keys::Procedure) => Some(
                self.procedures()
                    .iter()
                    .flat_map(|each| each.spellings())
                    .collect(),
            ),
            None => None,
            Some(words) => {
                let own = self.wrappers_of_annotations(family, &rule.annotation);
                let own = own.iter().map(|each| each.name.clone());
                Some(words.into_iter().map(str::to_owned).chain(own).collect())
            }
        }
    }

    /// Parses files on all cores, source before tests, as far as the allowance goes.
    pub(super) fn load(&self, files: &[Arc<str>]) -> Vec<ParsedFile> {
        let (files, is_cut) = self.within_allowance(files);
        self.has_cut_a_load.update(|earlier| earlier || is_cut);
        self.codebase
            .prefetch(&Vec::from_iter(files.iter().map(|path| &**path)));
        files.iter().filter_map(|path| self.code(path)).collect()
    }

    /// The files of a table, as far as the allowance goes. Each file's own result stays whole.
    pub(super) fn affordable(&self, files: &[Arc<str>]) -> Vec<Arc<str>> {
        self.within_allowance(files).0
    }

    /// Also says whether any files were left out, which it records as a gap.
    fn within_allowance(&self, files: &[Arc<str>]) -> (Vec<Arc<str>>, bool) {
        let mut files = Vec::from_iter(files.iter().filter(|path| !self.is_bundle(path)));
        files.sort_by_cached_key(|path| self.role(path));
        let paths = Vec::from_iter(files.iter().map(|path| &***path));
        let skipped = files.split_off(self.codebase.count_within_bytes(&paths, MAX_TABLE_BYTES, 0));
        if let Some(first) = skipped.first() {
            let gap = format!(
                "{} files were not read for links, such as {first}.",
                skipped.len()
            );
            self.gaps.borrow_mut().insert(gap);
        }
        (files.into_iter().cloned().collect(), !skipped.is_empty())
    }

    /// One side of a channel, in every program or in all but one.
    pub(super) fn table(&self, channel: &str, side: Side, except: Option<Program>) -> Rc<Table> {
        self.resolver.do_not_keep();
        self.tables
            .get_or((channel.to_owned(), side, except.clone()), || {
                let is_wanted =
                    |rule: &Rule| rule.purpose == side.purpose() && rule.channel == channel;
                let mut files = self.files_for(|_, rule| is_wanted(rule));
                files.retain(|path| {
                    except
                        .as_ref()
                        .is_none_or(|except| self.program(path) != *except)
                });
                let question = Key::of(&("endpoints", channel, side));
                let mut endpoints = self.endpoints_in(&files, question, &is_wanted);
                match side {
                    Side::Sends => endpoints.extend(self.operation_sends(channel)),
                    _ => endpoints.extend(self.scheduled_in_files(channel, side)),
                }
                Rc::new(Table::new(endpoints))
            })
    }

    /// `question` names the choice of rules.
    fn endpoints_in(
        &self,
        files: &[Arc<str>],
        question: Key,
        is_wanted: &dyn Fn(&Rule) -> bool,
    ) -> Vec<Endpoint> {
        let (done, open) = self.yields_in(&self.affordable(files), question.short(), is_wanted);
        let mut endpoints = self.unwrapped(done, open);
        endpoints
            .sort_by_cached_key(|each| (self.role(each.path()), each.path().clone(), each.line));
        let mut seen = HashSet::default();
        let active = endpoints.iter().filter(|each| !each.is_passive);
        let used: HashSet<_> = active
            .map(|each| (each.path().clone(), each.key.clone()))
            .collect();
        endpoints.retain(|each| {
            !each.is_passive || !used.contains(&(each.path().clone(), each.key.clone()))
        });
        endpoints.retain(|each| seen.insert(each.identity()));
        endpoints
    }

    /// Both sides of the accepted channels, without the loose matches that have no partner.
    pub(super) fn endpoints_where(&self, accepts: impl Fn(&Channel) -> bool) -> Vec<Endpoint> {
        let mut all = self.sides_of(&accepts, &[Side::Declares, Side::Handles, Side::Sends]);
        all.retain(|each| !each.needs_partner || self.has_partner(each));
        all
    }

    pub(super) fn sides_of(
        &self,
        accepts: &dyn Fn(&Channel) -> bool,
        sides: &[Side],
    ) -> Vec<Endpoint> {
        let channels: Vec<_> = self
            .rules
            .channels
            .values()
            .filter(|channel| accepts(channel))
            .collect();
        // One search for all the words is far quicker than one for each table.
        self.files_for(|_, rule| {
            sides.iter().any(|side| side.purpose() == rule.purpose)
                && channels.iter().any(|each| each.name == rule.channel)
        });
        let tables = channels.iter().flat_map(|channel| {
            sides
                .iter()
                .map(|side| self.table(&channel.name, *side, None))
        });
        let all = tables.flat_map(|table| table.endpoints.clone());
        all.filter(|each| !each.is_test_double()).collect()
    }

    /// The endpoints whose handler is a body, lies within it, or is a function literal around it.
    pub(super) fn registrations_of(
        &self,
        body: &Body,
        files: Option<&[Arc<str>]>,
    ) -> Vec<Endpoint> {
        let is_wanted = |rule: &Rule| {
            let is_shared_table = self
                .rules
                .channels
                .get(&rule.channel)
                .is_some_and(|each| each.keys == Keys::Table);
            (rule.purpose == Purpose::Handles || rule.is_direct()) && !is_shared_table
        };
        let mut files = files.map_or_else(|| self.files_that_may_register(body), <[_]>::to_vec);
        files.push(body.code.path.clone());
        files.sort();
        files.dedup();
        let question = Key::of("registrations");
        self.resolver.prefetch_for(&files, question.short());
        let runs_it = |handler: &Body| body.contains(handler) || handler.contains(body);
        let mut found = Vec::new();
        for file in files {
            let all = self.registrations.get_or(file.clone(), || {
                self.endpoints_in(&[file], question, &is_wanted).into()
            });
            found.extend(
                all.iter()
                    .filter(|each| each.handlers.iter().any(runs_it))
                    .cloned(),
            );
        }
        found.retain(|each| !each.is_test_double());
        found.retain(|each| !each.needs_partner || self.has_partner(each));
        found
    }

    /// A registration names its handler, or the handler's class or file, unless a rule finds
    /// handlers by their paths.
    fn files_that_may_register(&self, body: &Body) -> Vec<Arc<str>> {
        let family = body.code.family();
        let symbol = body.symbol();
        let named = symbol
            .as_ref()
            .map(|symbol| self.resolver.owner(symbol).unwrap_or(symbol.clone()));
        let mut words = vec![
            named
                .as_ref()
                .map_or(path::stem(&body.code.path), search_word),
        ];
        // Here an instance is registered, and its type may go unnamed.
        if matches!(family, Language::Go | Language::TypeScript) {
            words.extend(symbol.as_ref().map(search_word));
        }
        let mentions = self
            .codebase
            .mentions(&words)
            .into_iter()
            .map(|mention| mention.path);
        let mut files: Vec<_> = mentions
            .filter(|path| family_of(path) == Some(family))
            .collect();
        files.extend(self.files_with_path_rules.get_or(family, || {
            self.files_for(|own, rule| own == family && rule.handler_file.is_some())
        }));
        self.affordable(&files)
    }
}
