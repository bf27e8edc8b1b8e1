//! JSON that keeps its order and layout while it is edited.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::de::IgnoredAny;

/// A settings file's tree, and the object at its top. A blank file is an empty object.
pub fn parse(text: &str) -> Result<(CstRootNode, CstObject), String> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    // The hosts take strict JSON, and the parser below takes more.
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| error.to_string())?;
    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(|it| it.to_string())?;
    let top = root.object_value().ok_or("it holds no JSON object")?;
    Ok((root, top))
}

/// The object under a key, which is made if the key is missing.
pub fn object_at(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    let object = parent.object_value_or_create(key);
    object.ok_or_else(|| format!("{key:?} is no object"))
}

pub fn text_at(object: &CstObject, key: &str) -> Option<String> {
    let literal = object.get(key)?.value()?.as_string_lit()?;
    literal.decoded_value().ok()
}

pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, CstInputValue)>) -> CstInputValue {
    let fields = fields.into_iter().map(|(key, it)| (key.to_owned(), it));
    CstInputValue::Object(fields.collect())
}

/// Removes a key whose object or list has nothing left in it.
pub fn remove_if_empty(parent: &CstObject, key: &str) {
    let members = (parent.object_value(key).map(|it| it.properties().len()))
        .or_else(|| parent.array_value(key).map(|it| it.elements().len()));
    if let (Some(0), Some(property)) = (members, parent.get(key)) {
        property.remove();
    }
}
