//! Profiles as one page that needs no script, font or network.

use context_core::internal::Printable;

use super::table::rows;
use super::{Comparison, Cost, Profile, Turn};

/// The sources in the order of [`Turn::sizes`], in colours that suit colour-blind readers.
const SOURCES: [(&str, &str); 6] = [
    ("prompt", "#999999"),
    ("tool schemas", "#cc79a7"),
    ("conversation", "#56b4e9"),
    ("searches", "#009e73"),
    ("source", "#0072b2"),
    ("command output", "#e69f00"),
];
const LEFT: f64 = 64.0;
const TOP: f64 = 20.0;
const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 260.0;
const GRID_LINES: u64 = 4;

/// The axes, which all charts of a page share so that they can be compared by eye.
#[derive(Clone, Copy)]
struct Scale {
    turns: usize,
    step: u64,
}

impl Comparison {
    /// One self-contained page with each run's context per turn, by source.
    pub fn html(&self) -> String {
        let profiles = &self.transcripts;
        let longest = profiles.iter().map(|profile| profile.turns.len()).max();
        let turns = profiles.iter().flat_map(|profile| &profile.turns);
        let tallest = turns.map(Turn::total).max();
        let scale = Scale {
            turns: longest.unwrap_or(1),
            step: round_up(tallest.unwrap_or(1).div_ceil(GRID_LINES)),
        };
        let sections: String = profiles.iter().map(|it| section(it, scale)).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>Context per turn</title>\n<style>\n{}</style>\n<h1>Context per turn</h1>\n\
             {sections}<h2>Counters</h2>\n{}</html>\n",
            include_str!("page.css"),
            counters(profiles),
        )
    }
}

fn section(profile: &Profile, scale: Scale) -> String {
    let key = |(name, colour)| format!("<span><i style=\"background:{colour}\"></i>{name}</span>");
    let mut leaks = String::new();
    for leak in &profile.leaks {
        let call = |cost: &Cost| format!("<small>{}: {}</small>", cost.tokens, escape(&cost.call));
        leaks += &format!(
            "<tr><th>{}<td>{}<td>{}%<td class=\"text\">{}\n",
            leak.name,
            leak.tokens,
            profile.percent(leak.tokens),
            leak.largest.iter().map(call).collect::<String>(),
        );
    }
    format!(
        "<h2>{}</h2>\n<p>{} input tokens in {} turns</p>\n<p class=\"legend\">{}</p>\n{}\
         <table>\n<tr><th>Leak<th>Tokens<th>Share<th>\n{leaks}</table>\n",
        escape(&profile.name),
        profile.input_tokens,
        profile.turns.len(),
        SOURCES.map(key).concat(),
        chart(profile, scale),
    )
}

fn chart(profile: &Profile, scale: Scale) -> String {
    let (right, bottom) = (LEFT + WIDTH, TOP + HEIGHT);
    let slot = WIDTH / scale.turns as f64;
    let x = |turn: usize| LEFT + slot * turn as f64;
    let y = |tokens: u64| bottom - HEIGHT * tokens as f64 / (scale.step * GRID_LINES) as f64;
    let label = |x: f64, y: f64, anchor: &str, text: &dyn std::fmt::Display| {
        format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
    };
    let mut svg = String::new();
    for tokens in (0..=GRID_LINES).map(|line| line * scale.step) {
        svg += &format!(
            "<path class=\"grid\" d=\"M{LEFT} {:.1}H{right}\"/>",
            y(tokens)
        );
        svg += &label(LEFT - 8.0, y(tokens) + 4.0, "end", &tokens);
    }
    let labelled = round_up(scale.turns.div_ceil(20) as u64) as usize;
    for (index, turn) in profile.turns.iter().enumerate() {
        let mut below = 0;
        for ((name, colour), tokens) in SOURCES
            .iter()
            .zip(turn.sizes())
            .filter(|(_, size)| *size > 0)
        {
            let (top, height) = (y(below + tokens), y(below) - y(below + tokens));
            svg += &format!(
                "<rect x=\"{:.1}\" y=\"{top:.1}\" width=\"{:.2}\" height=\"{height:.1}\" fill=\"{colour}\">\
                 <title>Turn {}, {name}: {tokens}</title></rect>\n",
                x(index) + slot * 0.05,
                slot * 0.9,
                index + 1,
            );
            below += tokens;
        }
        if (index + 1).is_multiple_of(labelled) {
            svg += &label(x(index) + slot / 2.0, bottom + 16.0, "middle", &(index + 1));
        }
    }
    for &turn in &profile.compacted_before {
        svg += &format!(
            "<path class=\"compaction\" d=\"M{:.1} {TOP}V{bottom}\"/>",
            x(turn)
        );
        svg += &label(x(turn), TOP - 6.0, "end", &"compacted");
    }
    format!(
        "<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Input tokens of each turn\">\n{svg}</svg>\n",
        right + 8.0,
        bottom + 28.0,
    )
}

fn counters(profiles: &[Profile]) -> String {
    let row = |(label, cells): (&str, Vec<String>)| {
        let cells = cells.iter().map(|cell| format!("<td>{}", escape(cell)));
        format!("<tr><th>{label}{}\n", cells.collect::<String>())
    };
    format!(
        "<table>\n{}</table>\n",
        rows(profiles).into_iter().map(row).collect::<String>()
    )
}

/// The nearest round number that is no less.
fn round_up(number: u64) -> u64 {
    let power = 10_u64.pow(number.max(1).ilog10());
    let digit = [1, 2, 3, 4, 5]
        .into_iter()
        .find(|digit| digit * power >= number);
    digit.unwrap_or(10) * power
}

/// The page may be printed to a terminal, so control characters are escaped too.
fn escape(text: &str) -> String {
    let text = Printable(text).to_string();
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
