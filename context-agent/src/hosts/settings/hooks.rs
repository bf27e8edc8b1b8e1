//! The hooks, which both hosts keep as `hooks.EVENT[].hooks[]`.

use context_core::internal::shell_quote;
use jsonc_parser::cst::{CstInputValue, CstObject};

use super::{Edited, Host, Registration, is_ctx, json};

/// A backstop: `ctx hook` gives up sooner by itself.
const TIMEOUT_SECONDS: u32 = 15;
/// How Codex estimates the tokens of a hook's text.
const CODEX_BYTES_PER_TOKEN: usize = 4;

#[derive(PartialEq)]
struct Hook {
    event: String,
    /// The tools, or the kinds of start, that it runs for. Empty is all.
    matcher: String,
    command: String,
}

/// One of ctx's hooks in the file.
struct Placed {
    hook: Hook,
    group: CstObject,
    handler: CstObject,
}

/// Makes ctx's hooks exactly those wanted. One that is already right keeps its place and options.
pub fn edit(text: &str, host: Host, registration: Option<&Registration>) -> Edited {
    let (root, top) = json::parse(text)?;
    let mut missing = registration.map_or_else(Vec::new, |it| wanted(host, it));
    let mut changes = Vec::new();
    for placed in own_hooks(&top) {
        if let Some(index) = missing.iter().position(|it| *it == placed.hook) {
            missing.remove(index);
        } else {
            changes.push(placed.hook.describe('-'));
            placed.remove(&top);
        }
    }
    for hook in missing {
        changes.push(hook.describe('+'));
        let groups = json::object_at(&top, "hooks")?.array_value_or_create(&hook.event);
        let groups = groups.ok_or_else(|| format!("{:?} is no list", hook.event))?;
        groups.append(hook.group(host));
    }
    Ok((root.to_string(), changes))
}

fn wanted(host: Host, registration: &Registration) -> Vec<Hook> {
    let own_tools = "mcp__ctx__code_read|mcp__ctx__code_session";
    let tools = match host {
        Host::Claude => format!("Bash|Read|Edit|Write|NotebookEdit|{own_tools}"),
        Host::Codex => format!("Bash|apply_patch|{own_tools}"),
    };
    let mut events = vec![
        ("UserPromptSubmit", ""),
        ("SessionStart", "compact"),
        ("PostToolUse", &tools),
    ];
    if host == Host::Claude {
        events.push(("PostToolUseFailure", "Bash"));
        events.extend(
            registration
                .rewrites_commands
                .then_some(("PreToolUse", "Bash")),
        );
    }
    // Status 2 would block the agent, and is what a ctx too old to have this command gives.
    let command = format!(
        "{} hook {host} || exit 1",
        shell_quote(&registration.program)
    );
    let hook = |(event, matcher): (&str, &str)| Hook {
        event: event.to_owned(),
        matcher: matcher.to_owned(),
        command: command.clone(),
    };
    events.into_iter().map(hook).collect()
}

fn own_hooks(top: &CstObject) -> Vec<Placed> {
    let Some(events) = top.object_value("hooks") else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for event in events
        .properties()
        .iter()
        .filter_map(|it| it.decoded_name())
    {
        for group in objects_in(&events, &event) {
            for handler in objects_in(&group, "hooks") {
                let hook = Hook {
                    event: event.clone(),
                    matcher: json::text_at(&group, "matcher").unwrap_or_default(),
                    command: json::text_at(&handler, "command").unwrap_or_default(),
                };
                let group = group.clone();
                found.extend(hook.is_own().then_some(Placed {
                    hook,
                    group,
                    handler,
                }));
            }
        }
    }
    found
}

fn objects_in(parent: &CstObject, key: &str) -> Vec<CstObject> {
    let elements = parent.array_value(key).map(|list| list.elements());
    elements
        .iter()
        .flatten()
        .filter_map(|it| it.as_object())
        .collect()
}

impl Hook {
    fn is_own(&self) -> bool {
        let words = shlex::split(&self.command).unwrap_or_default();
        matches!(words.as_slice(), [program, verb, ..] if is_ctx(program) && verb == "hook")
    }

    fn describe(&self, sign: char) -> String {
        format!("{sign} hook {}: {}", self.event, self.command)
    }

    fn group(&self, host: Host) -> CstInputValue {
        let mut handler = vec![
            ("type", "command".into()),
            ("command", self.command.as_str().into()),
            ("timeout", TIMEOUT_SECONDS.into()),
        ];
        if host == Host::Codex && self.event != "PostToolUse" {
            let tokens = host.max_context_bytes() / CODEX_BYTES_PER_TOKEN;
            handler.push(("additionalContextLimit", tokens.into()));
        }
        let matcher = (!self.matcher.is_empty()).then(|| ("matcher", self.matcher.as_str().into()));
        let handlers = ("hooks", CstInputValue::Array(vec![json::object(handler)]));
        json::object(matcher.into_iter().chain([handlers]))
    }
}

impl Placed {
    /// Takes with it whatever held nothing else.
    fn remove(self, top: &CstObject) {
        self.handler.remove();
        if objects_in(&self.group, "hooks").is_empty() {
            self.group.remove();
        }
        if let Some(events) = top.object_value("hooks") {
            json::remove_if_empty(&events, &self.hook.event);
        }
        json::remove_if_empty(top, "hooks");
    }
}
