//! C#: the namespaces that a project opens for all its files.

use std::rc::Rc;

use context_core::internal::{Language, path};

use super::Modules;

impl Modules<'_> {
    /// The namespaces of `global using` lines and `<Using>` items in the project around a file.
    pub fn global_usings(&self, from: &str) -> Rc<[String]> {
        let manifest_in = |folder| {
            let mut files = self.snapshot.files_in(folder).iter();
            files.find(|file| path::extension(&file.path) == "csproj")
        };
        let manifest = path::ancestors(from).find_map(manifest_in);
        let project = manifest.map_or("", |manifest| path::parent(&manifest.path));
        self.global_usings.get_or(project.to_owned(), || {
            let mut files = self.declaring(Language::CSharp, None, "global");
            files.retain(|file| path::is_within(file, project));
            files.extend(manifest.map(|manifest| manifest.path.clone()));
            files.extend(
                path::ancestors(from).filter_map(|up| self.file_at(up, "Directory.Build.props")),
            );
            let texts = (files.iter()).filter_map(|file| self.reader.text(file));
            texts
                .flat_map(|text| text.lines().filter_map(opened_by).collect::<Vec<_>>())
                .collect()
        })
    }
}

fn opened_by(line: &str) -> Option<String> {
    let line = line.trim_start();
    let rest =
        (line.strip_prefix("global using ")).or_else(|| line.strip_prefix("<Using Include=\""))?;
    let namespace = rest.split([';', '"']).next()?.trim();
    Some(namespace.trim_start_matches("global::").to_owned())
}
