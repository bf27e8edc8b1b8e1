//! Fits the commands of a test plan to the budget.

use std::collections::BTreeMap;

use context_core::{Section, Tier};

use crate::findings::{Findings, Omitted};
use crate::query_context::QueryContext;

/// The commands of the first tier may take half the budget, and those of a wider one this part.
const WIDER_SHARE_OF_BUDGET: usize = 6;

/// Keeps the commands of each tier that fit its share of the budget, and counts the rest.
pub(super) fn fit(cx: &QueryContext<'_>, findings: &mut Findings) {
    let Some(budget) = cx.budget() else {
        return;
    };
    let before = findings.commands.len();
    let mut spent: BTreeMap<Tier, usize> = BTreeMap::new();
    findings.commands.retain(|command| {
        let spent = spent.entry(command.tier()).or_default();
        *spent += cx.count_tokens(&command.to_string());
        let share = if command.tier() == Tier::Targeted {
            2
        } else {
            WIDER_SHARE_OF_BUDGET
        };
        *spent <= budget / share
    });
    let count = before - findings.commands.len();
    if count > 0 {
        let command = findings.show_all.clone();
        findings
            .omissions
            .push(Omitted::new(Section::Test, count, "commands", command));
    }
}
