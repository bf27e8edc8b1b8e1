//! Watches each position of a template for the value that does not belong.
//!
//! A position that takes few values, such as a status, is counted exactly, and a rare value brings
//! its line into the result. A position with many, such as an identifier, is given up on, except
//! for a number far from the rest.

use std::sync::Arc;

use super::Allowance;
use super::templates::{Context, Example};
use crate::text::line::Line;
use crate::text::token::{Kind, Token, tokens};

/// A position with more values than this holds identifiers.
const MAX_VALUES: usize = 24;
const EXAMPLES_PER_VALUE: usize = 5;
/// A value is rare when the commonest is this many times as frequent.
const RARITY: u64 = 8;
/// A number stands out when it is this many times the mean of the others.
const SPIKE: f64 = 15.0;
const MAX_OUTLIERS: usize = 20;
const MAX_TALLIED_VALUES: usize = 6;

#[derive(Debug)]
struct Value {
    hash: u64,
    count: u64,
    text: String,
    examples: Vec<Arc<Example>>,
}

/// The values seen at one position, until there are too many.
#[derive(Debug, Default)]
struct Census {
    values: Vec<Value>,
    is_open: bool,
}

#[derive(Debug, Default)]
struct Slot {
    exact: Census,
    /// Without digits, so that `/admin/7` stands out among `/order/N`.
    forms: Census,
    /// Some value was not a number, so those that are numbers are identifiers.
    is_mixed: bool,
    zeros: u64,
    zero_example: Option<Arc<Example>>,
    sum: f64,
    largest: f64,
    largest_example: Option<Arc<Example>>,
}

#[derive(Debug, Default)]
pub(super) struct Slots(Vec<Slot>);

/// The current line as an example, made at most once however many positions want it.
struct Witness<'a> {
    make: &'a dyn Fn() -> Example,
    made: Option<Arc<Example>>,
    allowance: &'a mut Allowance,
}

impl Witness<'_> {
    fn get(&mut self) -> Option<Arc<Example>> {
        if self.made.is_none() && !self.allowance.is_spent() {
            let example = (self.make)();
            self.allowance.take(example.len());
            self.made = Some(Arc::new(example));
        }
        self.made.clone()
    }
}

impl Slots {
    /// Starts from a group's first line, which is shown anyway and so is never an example.
    pub(super) fn of_first(text: &str, allowance: &mut Allowance) -> Self {
        let slot = |token: Token| {
            let value = |hash| Census {
                values: vec![Value {
                    hash,
                    count: 1,
                    text: text[token.span.clone()].to_owned(),
                    examples: Vec::new(),
                }],
                is_open: false,
            };
            let size = size_of::<Slot>() + 2 * (size_of::<Value>() + token.span.len());
            allowance.take(size).then(|| Slot {
                exact: value(token.exact),
                forms: value(token.form),
                ..Slot::default()
            })
        };
        Self(tokens(text).map_while(slot).collect())
    }

    pub(super) fn add(
        &mut self,
        line: &Line<'_>,
        context: Context<'_>,
        tokens: &[Token],
        allowance: &mut Allowance,
    ) {
        let mut witness = Witness {
            make: &|| Example::new(line, context),
            made: None,
            allowance,
        };
        for (slot, token) in self.0.iter_mut().zip(tokens) {
            let text = &line.full[token.span.clone()];
            if matches!(token.kind, Kind::Word | Kind::Value) {
                slot.exact.add(token.exact, text, &mut witness);
                slot.forms.add(token.form, text, &mut witness);
            }
            if !slot.is_mixed && matches!(token.kind, Kind::Value | Kind::Volatile) {
                slot.measure(text, &mut witness);
            }
        }
    }

    /// Whether the lines differ in more than their numbers.
    pub(super) fn names_vary(&self) -> bool {
        (self.0.iter()).any(|slot| slot.forms.is_open || slot.forms.values.len() > 1)
    }

    /// The lines that stand out from a group of `total`, rarest first.
    pub(super) fn outliers(&self, total: u64) -> Vec<Arc<Example>> {
        let mut found: Vec<(u64, &Arc<Example>)> = Vec::new();
        for slot in &self.0 {
            for value in slot.exact.rare().chain(slot.forms.rare()) {
                let is_few = value.count <= EXAMPLES_PER_VALUE as u64;
                let wanted = if is_few { EXAMPLES_PER_VALUE } else { 1 };
                found.extend(value.examples.iter().take(wanted).map(|e| (value.count, e)));
            }
            found.extend(slot.extremes(total).map(|example| (1, example)));
        }
        found.sort_by_key(|(count, example)| (*count, example.line.number));
        let mut outliers: Vec<Arc<Example>> = Vec::new();
        for (_, example) in found {
            if outliers.len() < MAX_OUTLIERS && !outliers.iter().any(|o| Arc::ptr_eq(o, example)) {
                outliers.push(Arc::clone(example));
            }
        }
        outliers
    }

    /// Counts for the positions that take a few values, as in `; GET ×90, POST ×10`.
    pub(super) fn tallies(&self, total: u64) -> String {
        let mut tallies = String::new();
        for Slot { exact, .. } in &self.0 {
            let is_common = |value: &&Value| value.count > EXAMPLES_PER_VALUE as u64;
            // Small numbers are sizes and counts, where longer values are states and codes.
            if exact.values.len() <= MAX_TALLIED_VALUES
                && exact.values.iter().any(|value| value.text.len() > 2)
                && exact.values.iter().filter(is_common).count() > 1
                && total >= 4 * exact.values.len() as u64
            {
                let tally = |v: &Value| format!("{} ×{}", v.text.trim_matches(':'), v.count);
                let values: Vec<String> = exact.values.iter().map(tally).collect();
                tallies += &format!("; {}", values.join(", "));
            }
        }
        tallies
    }
}

impl Slot {
    /// The line with a number far above the others, and one with a zero among large numbers.
    fn extremes(&self, total: u64) -> impl Iterator<Item = &Arc<Example>> {
        const LARGE: f64 = 200.0;
        let is_measured = !self.is_mixed && total >= 2 * RARITY;
        let mean = (self.sum - self.largest) / total as f64;
        let spike = self.largest_example.iter();
        let spike = spike.filter(move |_| self.largest > SPIKE * mean);
        let zero = self.zero_example.iter();
        let zero = zero.filter(move |_| self.zeros <= 2 && mean >= LARGE);
        spike.chain(zero).filter(move |_| is_measured)
    }

    fn measure(&mut self, text: &str, witness: &mut Witness<'_>) {
        let Some(number) = quantity(text) else {
            self.is_mixed = true;
            return;
        };
        if number == 0.0 {
            self.zeros += 1;
            self.zero_example = self.zero_example.take().or_else(|| witness.get());
        }
        self.sum += number;
        if number > self.largest {
            // A counter sets a record on every line; only a jump is worth a copy of the line.
            if number > self.largest * 1.5 {
                self.largest_example = witness.get();
            }
            self.largest = number;
        }
    }
}

/// The size of a number such as `34`, `1.5s` or `:200`; `None` for times and identifiers.
fn quantity(text: &str) -> Option<f64> {
    let (digits, rest) = crate::text::split_digits(text.strip_prefix(':').unwrap_or(text));
    let unit = match rest.strip_prefix('.') {
        Some(fraction) => crate::text::split_digits(fraction).1,
        None => rest,
    };
    if digits.is_empty() || !matches!(unit, "" | "ms" | "s" | "%" | "kB" | "KB" | "MB" | "Mi") {
        return None;
    }
    let number: f64 = text
        .trim_start_matches(':')
        .strip_suffix(unit)?
        .parse()
        .ok()?;
    Some(if unit == "s" { number * 1000.0 } else { number })
}

impl Census {
    fn add(&mut self, hash: u64, text: &str, witness: &mut Witness<'_>) {
        if self.is_open {
            return;
        }
        if let Some(value) = self.values.iter_mut().find(|value| value.hash == hash) {
            value.count += 1;
            if value.count <= EXAMPLES_PER_VALUE as u64 {
                value.examples.extend(witness.get());
            }
        } else if self.values.len() == MAX_VALUES {
            self.is_open = true;
            self.values = Vec::new();
        } else if witness.allowance.take(text.len()) {
            self.values.push(Value {
                hash,
                count: 1,
                text: text.to_owned(),
                examples: witness.get().into_iter().collect(),
            });
        }
    }

    fn rare(&self) -> impl Iterator<Item = &Value> {
        let commonest = self.values.iter().map(|value| value.count).max();
        let is_rare = move |value: &&Value| value.count * RARITY <= commonest.unwrap_or(0);
        self.values.iter().filter(is_rare)
    }
}
