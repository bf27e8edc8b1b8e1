//! What `ctx doctor` reports. It starts no program and changes nothing.

use std::fmt;
use std::path::Path;

use context_router::Engine;
use context_router::Survey;
use serde::Serialize;

use super::agent::Agent;
use super::package;
use crate::Failure;

const REINSTALL: &str = "in the clone or archive of ctx, run: ./install.sh";

#[derive(Debug, Serialize)]
pub struct Report {
    version: u32,
    checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
struct Check {
    name: String,
    status: Status,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    /// The agent works without it, but not as well.
    Advised,
    Missing,
}

impl Report {
    pub fn of(engine: &Engine, agent: Agent) -> Result<Self, Failure> {
        let survey = engine.survey()?;
        let package = agent.installed_package().or_else(package::bundled);
        let package = package.as_deref();
        let mut checks = vec![
            repository(engine.root(), &survey),
            languages(&survey),
            program(agent),
            extension(agent, package),
            skills(package),
            index(&survey),
            instructions(engine.root(), package),
        ];
        checks.extend(survey.servers().map(server));
        Ok(Self { version: 1, checks })
    }

    /// Whether an agent can start with the extension.
    pub fn is_ready(&self) -> bool {
        self.checks.iter().all(|it| it.status != Status::Missing)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.checks.iter().map(|check| check.name.len());
        let width = names.max().unwrap_or(0);
        for check in &self.checks {
            let mark = match check.status {
                Status::Ok => '✓',
                Status::Advised => '!',
                Status::Missing => '✗',
            };
            let remedy = check.remedy.as_ref().map(|remedy| format!("; {remedy}"));
            let text = format!("{}{}", check.detail, remedy.unwrap_or_default());
            // A folder's name must not drive the terminal.
            let text = text.replace(char::is_control, "\u{fffd}");
            writeln!(f, "{mark} {:width$}  {text}", check.name)?;
        }
        Ok(())
    }
}

impl Check {
    fn new(name: &str, detail: impl ToString) -> Self {
        Self {
            name: name.to_owned(),
            status: Status::Ok,
            detail: detail.to_string(),
            remedy: None,
        }
    }

    fn failed(mut self, status: Status, remedy: impl Into<String>) -> Self {
        self.status = status;
        self.remedy = Some(remedy.into());
        self
    }
}

fn repository(root: &Path, survey: &Survey) -> Check {
    let files = match survey.files() {
        1 => "1 file".to_owned(),
        count => format!("{count} files"),
    };
    let detail = format!("{}, {files}", root.display());
    if root.join(".git").exists() {
        return Check::new("repository", detail);
    }
    Check::new("repository", detail + ", not in Git")
        .failed(Status::Advised, "to follow changes, run: git init")
}

fn languages(survey: &Survey) -> Check {
    let counted = |(name, files)| format!("{name} {files}");
    let languages: Vec<String> = survey.languages().map(counted).collect();
    if languages.is_empty() {
        return Check::new("languages", "none with symbols; text is still searched");
    }
    Check::new("languages", languages.join(", "))
}

fn program(agent: Agent) -> Check {
    match agent.program() {
        Some(program) => Check::new("agent", program.display()),
        None => Check::new("agent", format!("{agent} is not on PATH"))
            .failed(Status::Missing, format!("{REINSTALL} --agent {agent}")),
    }
}

fn extension(agent: Agent, package: Option<&Path>) -> Check {
    let Some(package) = package else {
        return Check::new("extension", "not found").failed(Status::Missing, REINSTALL);
    };
    let version = package::version(package).unwrap_or_default();
    if version != env!("CARGO_PKG_VERSION") {
        let detail = format!("{} is from ctx {version}", package.display());
        return Check::new("extension", detail).failed(Status::Advised, REINSTALL);
    }
    if agent.installed_package().is_some() {
        return Check::new("extension", package.display());
    }
    let command = format!("{} {}", agent.install_command(), quoted(package));
    Check::new("extension", "loaded only by ctx dev").failed(
        Status::Advised,
        format!("to always load it, run: {command}"),
    )
}

fn skills(package: Option<&Path>) -> Check {
    let detail = match package.map(package::skills) {
        Some((present, absent)) if absent.is_empty() => {
            return Check::new("skills", present.join(", "));
        }
        Some((_, absent)) => format!("without {}", absent.join(", ")),
        None => "not found".to_owned(),
    };
    Check::new("skills", detail).failed(Status::Advised, REINSTALL)
}

fn server((name, program): (&str, Option<&Path>)) -> Check {
    if let Some(program) = program {
        return Check::new(name, program.display());
    }
    let remedy = match name {
        "tsc" | "ty" | "gopls" => format!("{REINSTALL} --server {name}"),
        _ => "put the command that servers.toml gives for it on PATH".to_owned(),
    };
    Check::new(name, "this language server is not installed").failed(Status::Advised, remedy)
}

fn index(survey: &Survey) -> Check {
    if survey.lacks_index() {
        return Check::new("index", "none, and this tree is large")
            .failed(Status::Advised, "to search faster, run: ctx index");
    }
    Check::new("index", "nothing to build")
}

fn instructions(root: &Path, package: Option<&Path>) -> Check {
    let file = root.join("AGENTS.md");
    if file.is_file() {
        return Check::new("AGENTS.md", file.display());
    }
    let template = package.map(|package| package.join("AGENTS.template.md"));
    let remedy = match template {
        Some(from) => format!("run, then fill in: cp {} {}", quoted(&from), quoted(&file)),
        None => "write one that says how to build and test".to_owned(),
    };
    Check::new("AGENTS.md", "none at the root").failed(Status::Advised, remedy)
}

fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), String::from)
}
