//! The manual's examples are what `ctx` prints, and its links lead somewhere.
//!
//! A `console` block is a dialogue with a shell in a copy of `examples/monorepo`. A line of `…`
//! stands for any lines, and JSON may be laid out freely.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::Sandbox;

fn project_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(project_folder().join("docs")).unwrap();
    let files = docs.map(|entry| entry.unwrap().path());
    files
        .chain(["README.md", "AGENTS.md"].map(|name| project_folder().join(name)))
        .map(|file| (file.clone(), fs::read_to_string(file).unwrap()))
        .collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap())
}

fn shop() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    let example = project_folder().join("examples/monorepo");
    let identity = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    let outcome = sandbox.run(&format!(
        "cp -R '{}/.' . && git init -q && git add . && git {identity} commit -qm shop",
        example.display()
    ));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    sandbox
}

fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((gap, rest)) if gap.trim() == "…" => {
            (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && agrees(rest, &printed[1..]),
    }
}

fn is_same_json(shown: &str, printed: &str) -> bool {
    let parse = |text| serde_json::from_str::<serde_json::Value>(text).ok();
    parse(shown).is_some() && parse(shown) == parse(printed)
}

#[test]
fn every_example_of_output_is_what_ctx_prints() {
    let (mut checked, mut wrong) = (0, String::new());
    for (file, page) in pages() {
        for (language, block) in blocks(&page) {
            let page = file.display();
            assert!(
                !language.is_empty(),
                "{page}: name the language of\n{block}"
            );
            assert_eq!(
                language == "console",
                block.starts_with("$ "),
                "{page}\n{block}"
            );
            let Some(dialogue) = block.strip_prefix("$ ") else {
                continue;
            };
            let shop = shop();
            for turn in dialogue.split("\n$ ") {
                let (command, shown) = turn.split_once('\n').unwrap_or((turn, ""));
                let printed = shop.run(&format!("exec 2>&1; {command}")).stdout;
                if !is_same_json(shown, &printed)
                    && !agrees(
                        &Vec::from_iter(shown.lines()),
                        &Vec::from_iter(printed.lines()),
                    )
                {
                    wrong += &format!("{page} should say:\n$ {command}\n{printed}\n");
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 0 && wrong.is_empty(), "{wrong}");
}

fn anchor(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    let title = heading.trim_start_matches('#').trim().to_lowercase();
    String::from_iter(title.chars().filter(is_kept)).replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for (file, page) in pages() {
        let prose: String = page.split("\n```").step_by(2).collect();
        let prose: String = prose.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1);
        for link in links.filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = match path {
                "" => file.clone(),
                _ => file.with_file_name(path),
            };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            let has_heading = heading.is_empty() || headings.any(|line| anchor(line) == heading);
            if !(link.starts_with("https:") || target.exists() && has_heading) {
                broken.push(format!("{}: {link}", file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
