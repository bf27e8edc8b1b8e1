//! `pom.xml` and the project files of .NET.

use context_core::internal::path;
use roxmltree::Node;

use super::{Manifest, Reader};
use crate::formats::xml;

pub(super) fn maven(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let text = reader.text(file)?;
    let document = reader.checked(file, xml::parse(&text))?;
    let project = document.root_element();
    let artifact = |node| {
        Some(
            children(node, "artifactId")
                .next()?
                .text()?
                .trim()
                .to_owned(),
        )
    };
    let dependencies = children(project, "dependencies").flat_map(|d| children(d, "dependency"));
    Some(Manifest {
        name: artifact(project),
        is_workspace: children(project, "modules").next().is_some(),
        names: dependencies.filter_map(artifact).collect(),
        ..Manifest::default()
    })
}

pub(super) fn dotnet(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let text = reader.text(file)?;
    let document = reader.checked(file, xml::parse(&text))?;
    let mut manifest = Manifest {
        name: Some(path::stem(file).to_owned()),
        ..Manifest::default()
    };
    let references = (document.descendants()).filter(|n| n.tag_name().name() == "ProjectReference");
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

fn children<'a, 'x>(node: Node<'a, 'x>, name: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children()
        .filter(move |child| child.tag_name().name() == name)
}
