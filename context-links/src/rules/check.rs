//! What makes a rule valid. A field that would be ignored is refused, so that a later release can
//! give it a meaning without changing what a valid file does.

use context_core::internal::Language;

use super::{Patterns, Purpose, Rule};

const ENDPOINTS: &[Purpose] = &[Purpose::Sends, Purpose::Handles, Purpose::Declares];
const ROUTERS: &[Purpose] = &[Purpose::Mounts, Purpose::Groups];
const MOUNTS: &[Purpose] = &[Purpose::Mounts];
const SENDS: &[Purpose] = &[Purpose::Sends];
/// The others are asked about one call, and not sought in files.
const SOUGHT: &[Purpose] = &[
    Purpose::Sends,
    Purpose::Handles,
    Purpose::Declares,
    Purpose::Mounts,
];

/// The language families that a rule is for. `default` are the languages of its file.
pub(super) fn families(rule: &Rule, default: &Patterns) -> Result<Vec<Language>, String> {
    let wanted = match rule.languages.is_empty() {
        true => default,
        false => &rule.languages,
    };
    let keys = Language::keys();
    let is_known = |name: &String| name == "*" || keys.contains(&name.as_str());
    if wanted.is_empty() || !wanted.0.iter().all(is_known) {
        let known = keys.join(" ");
        return Err(format!("`languages` must be some of `{known}`"));
    }
    let mut families = Vec::new();
    for language in Language::ALL {
        if wanted.matches(language.key()) && !families.contains(&language.family()) {
            families.push(language.family());
        }
    }
    Ok(families)
}

pub(super) fn fields(rule: &Rule, channels: &[&str]) -> Result<(), String> {
    let matchers = rule.matchers().into_iter();
    if matchers.filter(|names| !names.is_empty()).count() != 1 {
        let fields =
            "`call`, `annotation`, `definition`, `export`, `base`, `compare`, `sql` and `entry`";
        return Err(format!("a rule needs exactly one of {fields}"));
    }
    if let Some(field) = misplaced_field(rule) {
        let table = format!("{:?}", rule.purpose).to_lowercase();
        return Err(format!("`{field}` has no meaning in [[{table}]]"));
    }
    if !ENDPOINTS.contains(&rule.purpose) {
        return Ok(());
    }
    if !channels.contains(&rule.channel.as_str()) {
        let known = channels.join(" ");
        return Err(format!(
            "`channel` must be declared under [channels], or be one of `{known}`"
        ));
    }
    match rule.key {
        Some(_) => Ok(()),
        None => Err("the rule has no `key`".to_owned()),
    }
}

fn misplaced_field(rule: &Rule) -> Option<&'static str> {
    let not_groups = [SOUGHT, &[Purpose::Values]].concat();
    let fields: [(_, _, &[Purpose]); 37] = [
        ("annotation", !rule.annotation.is_empty(), &not_groups),
        ("definition", !rule.definition.is_empty(), SOUGHT),
        ("export", !rule.export.is_empty(), SOUGHT),
        ("base", !rule.base.is_empty(), SOUGHT),
        ("compare", !rule.compare.is_empty(), SOUGHT),
        ("sql", !rule.sql.is_empty(), SOUGHT),
        ("entry", !rule.entry.is_empty(), SOUGHT),
        ("absolute", rule.absolute, &[Purpose::Handles]),
        ("tokens", !rule.tokens.is_empty(), &[Purpose::Handles]),
        ("words", !rule.words.is_empty(), SOUGHT),
        ("path", !rule.path.is_empty(), SOUGHT),
        ("channel", !rule.channel.is_empty(), SOUGHT),
        ("each", rule.each.is_some(), SOUGHT),
        ("key", rule.key.is_some(), ENDPOINTS),
        ("method", rule.method.is_some(), ENDPOINTS),
        ("name", rule.name.is_some(), ENDPOINTS),
        ("service", rule.service.is_some(), ENDPOINTS),
        ("bus", rule.bus.is_some(), ENDPOINTS),
        ("handler", rule.handler.is_some(), ENDPOINTS),
        ("handler_file", rule.handler_file.is_some(), ENDPOINTS),
        ("member", rule.member.is_some(), ENDPOINTS),
        ("actions", !rule.actions.is_empty(), ENDPOINTS),
        ("only", rule.only.is_some(), ENDPOINTS),
        ("except", rule.except.is_some(), ENDPOINTS),
        ("inherits", rule.inherits, ENDPOINTS),
        ("required", rule.required, ENDPOINTS),
        ("inferred", rule.inferred, ENDPOINTS),
        ("partnered", rule.partnered, ENDPOINTS),
        ("base_url", rule.base_url.is_some(), SENDS),
        ("passive", rule.passive, SENDS),
        ("prefix", rule.prefix.is_some(), ROUTERS),
        ("append", !rule.append.is_empty(), ROUTERS),
        ("set", !rule.set.is_empty(), ROUTERS),
        ("child", rule.child.is_some(), MOUNTS),
        ("child_file", rule.child_file.is_some(), MOUNTS),
        ("whole_program", rule.whole_program, MOUNTS),
        ("value", !rule.value.is_empty(), &[Purpose::Values]),
    ];
    let mut fields = fields.into_iter();
    let misplaced = fields.find(|(_, is_set, tables)| *is_set && !tables.contains(&rule.purpose));
    misplaced.map(|(name, ..)| name)
}
