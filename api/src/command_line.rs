//! What `ctx` offers: its commands and flags, from their help, and its tools' parameters.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{Result, Surface};

pub fn surface(target: &Path) -> Result<Surface> {
    let ctx = target.join("debug/ctx");
    let mut lines = Surface::new();
    add_command(&ctx, &[], &mut lines)?;
    add_tools(&ctx, &mut lines)?;
    Ok(lines)
}

fn add_command(ctx: &Path, words: &[&str], lines: &mut Surface) -> Result<()> {
    let command = [&["ctx"], words].concat().join(" ");
    let help = run(ctx, &[words, &["-h"]].concat())?;
    for block in help.split("\n\n") {
        let (heading, entries) = block.split_once('\n').unwrap_or_default();
        // Each entry is its syntax, two spaces and its description.
        let syntax = |line| str::trim(line).split("  ").next().unwrap_or_default();
        let entries = entries.lines().map(syntax);
        match heading {
            "Commands:" => {
                for name in entries.filter(|name| *name != "help") {
                    add_command(ctx, &[words, &[name]].concat(), lines)?;
                }
            }
            "Global options:" if !words.is_empty() => {}
            "Arguments:" | "Options:" | "Global options:" => {
                let entries = entries.filter(|entry| entry.starts_with(['-', '<', '[']));
                let entries = entries.filter(|entry| !entry.ends_with("--help"));
                lines.extend(entries.map(|entry| format!("{command} {entry}")));
            }
            _ => {}
        }
    }
    lines.insert(command);
    Ok(())
}

fn add_tools(ctx: &Path, lines: &mut Surface) -> Result<()> {
    let toolset: Value = serde_json::from_str(&run(ctx, &["tools"])?)?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    for tool in toolset["tools"].as_array().ok_or("ctx lists no tools")? {
        let (name, schema) = (text(&tool["name"]), &tool["parameters"]);
        lines.insert(format!("tool {name} requires {}", schema["required"]));
        for (parameter, kind) in schema["properties"].as_object().into_iter().flatten() {
            lines.insert(format!("tool {name} {parameter}: {}", text(&kind["type"])));
            for value in kind["enum"].as_array().into_iter().flatten() {
                lines.insert(format!("tool {name} {parameter} = {value}"));
            }
        }
    }
    Ok(())
}

fn run(ctx: &Path, arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(ctx);
    let output = command.args(arguments).env_remove("CTX_TOOLS").output()?;
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout)?),
        false => Err(format!("ctx {} failed", arguments.join(" ")).into()),
    }
}
