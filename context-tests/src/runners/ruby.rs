//! RSpec, Rails and plain Minitest.

use context_core::internal::path;

use super::{Style, Suite, Suites, Whole, owned, relative};

impl Suites<'_> {
    pub(super) fn ruby(&self, file: &str) -> Option<Suite> {
        let folder = self
            .nearest(file, &["Gemfile", ".rspec"])
            .unwrap_or_default();
        let is_under = |inner| path::is_within(relative(file, folder), inner);
        let bundled = |words: &[&'static str]| {
            let launcher: &[&str] = if self.has(folder, "Gemfile") {
                &["bundle", "exec"]
            } else {
                &[]
            };
            [launcher, words].concat()
        };
        if file.ends_with("_spec.rb") {
            let is_found =
                is_under("spec") || self.files.mentions(folder, ".rspec", "--default-path");
            let whole = if is_found {
                Whole::Found
            } else {
                Whole::Listed
            };
            return Some(Suite::new(folder, &bundled(&["rspec"]), Style::Files).with_whole(whole));
        }
        if self.has(folder, "bin/rails") {
            let whole = if is_under("test/system") {
                Whole::Command(owned(&["bin/rails", "test:system"]))
            } else if is_under("test") {
                Whole::Found
            } else {
                Whole::LeftOut
            };
            return Some(
                Suite::new(folder, &["bin/rails", "test"], Style::Files).with_whole(whole),
            );
        }
        if !is_under("test") {
            return None;
        }
        let whole = if self.files.mentions(folder, "Rakefile", "TestTask") {
            Whole::Command(owned(&bundled(&["rake", "test"])))
        } else {
            Whole::LeftOut
        };
        let start = bundled(&["ruby", "-Ilib", "-Itest"]);
        Some(Suite::new(folder, &start, Style::EachFile).with_whole(whole))
    }
}
