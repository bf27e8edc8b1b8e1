//! The linear models that turn features into chances.
//!
//! `benches/fit_brief.py` and `benches/fit_locate.py` fit their weights.

use foldhash::HashMap;

use crate::ranked::signals::explained;

/// A line for each weight: its model, its value and its feature.
const WEIGHTS: &str = include_str!("weights.txt");

/// What is known of a file or a passage, each value under its name.
#[derive(Clone, Debug, Default)]
pub(super) struct Features(Vec<(&'static str, f32)>);

impl Features {
    pub fn add(&mut self, name: &'static str, value: impl Into<f32>) {
        self.0.push((name, value.into()));
    }

    pub fn append(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// The values that are not zero, as the fitting script reads them.
    pub fn describe(&self) -> String {
        let present = self.0.iter().filter(|(_, value)| *value != 0.0);
        Vec::from_iter(present.map(|(name, value)| format!("{name} {value:.3}"))).join(", ")
    }
}

pub(super) struct Model(HashMap<&'static str, f32>);

impl Model {
    pub fn named(name: &str) -> Self {
        let weight = |line: &'static str| {
            let rest = line.strip_prefix(name)?.trim_start();
            let (value, feature) = rest.split_once(' ')?;
            Some((feature.trim(), value.parse().ok()?))
        };
        Self(WEIGHTS.lines().filter_map(weight).collect())
    }

    /// The logarithm of the odds.
    pub fn score(&self, features: &Features) -> f32 {
        let terms = features
            .0
            .iter()
            .map(|(name, value)| self.weight(name) * value);
        self.weight("bias") + terms.sum::<f32>()
    }

    /// What each feature adds to the score, largest first.
    pub fn explain(&self, features: &Features) -> Vec<String> {
        let parts = features.0.iter();
        explained(parts.map(|(name, value)| (self.weight(name) * value, *name)))
    }

    fn weight(&self, name: &str) -> f32 {
        self.0.get(name).copied().unwrap_or(0.0)
    }

    pub fn chance(&self, features: &Features) -> f32 {
        1.0 / (1.0 + (-self.score(features)).exp())
    }
}

/// Turns scores into shares that add up to 1.
pub(super) fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = scores.iter().map(|score| (score - best).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
