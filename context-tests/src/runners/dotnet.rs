//! `dotnet test`, on VSTest or on Microsoft.Testing.Platform.

use context_core::internal::path;
use context_graph::internal::Ecosystem;

use super::{Style, Suite, Suites, operand};

/// How a test framework is told which classes to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Filter {
    /// That of VSTest, which MSTest and NUnit keep on the new platform.
    Expression,
    /// That of xUnit on the new platform.
    Classes,
    /// The whole project is run.
    None,
}

impl Filter {
    pub fn arguments(&self, classes: &[&str]) -> Vec<String> {
        let each = |start: &str| Vec::from_iter(classes.iter().map(|it| format!("{start}{it}")));
        match self {
            Self::Expression => vec!["--filter".to_owned(), each("FullyQualifiedName~").join("|")],
            Self::Classes => [vec!["--filter-class".to_owned()], each("*")].concat(),
            Self::None => Vec::new(),
        }
    }
}

impl Suites<'_> {
    pub(super) fn dotnet(&self, file: &str) -> Option<Suite> {
        let manifest = path::ancestors(file)
            .find_map(|folder| Ecosystem::DotNet.manifest_in(self.snapshot, folder))?;
        let (folder, name) = (path::parent(manifest), path::name(manifest));
        let project = operand(name);
        let is_new_platform = self.nearest(file, &["global.json"]).is_some_and(|above| {
            self.files.value(above, "global.json")["test"]["runner"] == "Microsoft.Testing.Platform"
        });
        if !is_new_platform {
            let style = Style::DotNet(Filter::Expression);
            return Some(Suite::new(folder, &["dotnet", "test", &project], style));
        }
        let uses = |package| self.files.mentions(folder, name, package);
        let filter = if uses("xunit.v3") {
            Filter::Classes
        } else if uses("MSTest") || uses("NUnit") {
            Filter::Expression
        } else {
            Filter::None
        };
        let start = ["dotnet", "test", "--project", &project];
        Some(Suite::new(folder, &start, Style::DotNet(filter)))
    }
}
