//! Profiles as text, side by side.

use std::fmt;

use context_core::internal::Printable;
use serde::Serialize;

use super::{Cost, Profile};

/// Runs side by side. It prints as a table.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub(super) transcripts: Vec<Profile>,
}

impl Comparison {
    /// Compares runs. With two, each row also gives the second as a share of the first.
    pub fn new(transcripts: Vec<Profile>) -> Self {
        Self { transcripts }
    }
}

/// Each row's label and its cells, under a row of names.
pub(super) fn rows(profiles: &[Profile]) -> Vec<(&'static str, Vec<String>)> {
    let values = |profile: &Profile| {
        let totals = [
            ("turns", profile.turns.len() as u64),
            ("input tokens", profile.input_tokens),
            ("billed tokens", profile.billed_tokens),
        ];
        totals
            .into_iter()
            .chain(profile.stats.rows())
            .collect::<Vec<_>>()
    };
    let columns: Vec<Vec<(&str, u64)>> = profiles.iter().map(values).collect();
    let mut names: Vec<String> = profiles
        .iter()
        .map(|profile| Printable(&profile.name).to_string())
        .collect();
    names.extend((profiles.len() == 2).then(|| "ratio".to_owned()));
    let mut rows = vec![("", names)];
    for (index, (label, _)) in columns.first().into_iter().flatten().enumerate() {
        let values: Vec<u64> = columns.iter().map(|column| column[index].1).collect();
        let mut cells: Vec<String> = values.iter().map(u64::to_string).collect();
        match values[..] {
            [0, _] => cells.push("-".to_owned()),
            [before, after] => cells.push(format!("{:.2}", after as f64 / before as f64)),
            _ => {}
        }
        rows.push((label, cells));
    }
    rows
}

impl Profile {
    pub(super) fn percent(&self, tokens: u64) -> u64 {
        (tokens as f64 * 100.0 / self.input_tokens.max(1) as f64).round() as u64
    }
}

fn write(f: &mut fmt::Formatter<'_>, profiles: &[Profile]) -> fmt::Result {
    let rows = rows(profiles);
    for (label, cells) in &rows {
        write!(f, "{label:20}")?;
        for (cell, name) in cells.iter().zip(&rows[0].1) {
            write!(f, "{cell:>width$}", width = name.chars().count().max(9) + 2)?;
        }
        writeln!(f)?;
    }
    for profile in profiles {
        writeln!(
            f,
            "\nLargest leaks in {}, in input tokens over all turns",
            Printable(&profile.name)
        )?;
        for leak in &profile.leaks {
            writeln!(
                f,
                "{:>10} {:>3}%  {}",
                leak.tokens,
                profile.percent(leak.tokens),
                leak.name
            )?;
            for Cost { call, tokens } in &leak.largest {
                writeln!(f, "{tokens:>10}         {}", Printable(call))?;
            }
        }
        if profile.skipped_lines > 0 {
            writeln!(
                f,
                "Lines skipped because they are not JSON: {}",
                profile.skipped_lines
            )?;
        }
    }
    Ok(())
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(f, std::slice::from_ref(self))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(f, &self.transcripts)
    }
}
