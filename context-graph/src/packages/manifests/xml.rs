//! `pom.xml` and the project files of .NET.

use context_core::internal::path;

use super::{Manifest, Reader};
use crate::formats::xml::Element;

pub(super) fn maven(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let project = reader.xml(file)?;
    let artifact = |element: &Element| {
        let id = element.children("artifactId").next()?.text();
        (!id.is_empty()).then(|| id.to_owned())
    };
    let lists = project.children("dependencies");
    let dependencies = lists.flat_map(|list| list.children("dependency"));
    Some(Manifest {
        name: artifact(&project),
        is_workspace: project.children("modules").next().is_some(),
        names: dependencies.filter_map(artifact).collect(),
        ..Manifest::default()
    })
}

pub(super) fn dotnet(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let document = reader.xml(file)?;
    let mut manifest = Manifest {
        name: Some(path::stem(file).to_owned()),
        ..Manifest::default()
    };
    let packages = document.descendants("PackageReference").into_iter();
    let names = packages.filter_map(|package| package.attribute("Include"));
    let framework = document
        .attribute("Sdk")
        .filter(|sdk| *sdk != "Microsoft.NET.Sdk");
    manifest
        .outside
        .extend(framework.into_iter().chain(names).map(str::to_owned));
    let references = document.descendants("ProjectReference").into_iter();
    for project in references.filter_map(|reference| reference.attribute("Include")) {
        let project = project.replace('\\', "/");
        // A path that starts with a property cannot be followed, but it ends in the name.
        match project.contains("$(") {
            true => manifest.names.push(path::stem(&project).to_owned()),
            false => manifest.add_folder(file, path::parent(&project)),
        }
    }
    Some(manifest)
}
