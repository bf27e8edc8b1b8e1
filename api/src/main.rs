//! Compares the public API with the records in this package's folder. `scripts/check-api.sh` runs it.

mod command_line;
mod library;
mod line;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Something that users may rely on, a line each.
type Surface = BTreeSet<String>;

fn main() -> Result<ExitCode> {
    let mut arguments = env::args().skip(1);
    let target = PathBuf::from(arguments.next().ok_or("run scripts/check-api.sh")?);
    let may_add = arguments.any(|argument| argument == "--add");

    let mut is_kept = compare("ctx", &command_line::surface(&target)?, may_add)?;
    for name in library::PUBLIC_CRATES {
        is_kept &= compare(name, &library::surface(&target, name)?, may_add)?;
    }
    Ok(ExitCode::from(u8::from(!is_kept)))
}

/// Reports how a surface differs from its record, and says whether they now agree.
fn compare(name: &str, current: &Surface, may_add: bool) -> Result<bool> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("{name}.txt"));
    let text = fs::read_to_string(&file).map_err(|error| format!("api/{name}.txt: {error}"))?;
    let recorded: Surface = text.lines().map(str::to_owned).collect();
    let mut out = io::stderr();
    for line in recorded.difference(current) {
        writeln!(out, "{name}: users rely on this, so put it back: {line}")?;
    }
    if may_add {
        let lines = recorded.union(current).map(|line| format!("{line}\n"));
        fs::write(&file, lines.collect::<String>())?;
        return Ok(recorded.is_subset(current));
    }
    for line in current.difference(&recorded) {
        writeln!(out, "{name}: hide this, or record it with --add: {line}")?;
    }
    Ok(recorded == *current)
}
