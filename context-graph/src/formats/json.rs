//! JSON manifests as people write them, with comments and trailing commas.

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{ParseOptions, parse_to_serde_value};
use serde_json::Value;

use super::Fault;

/// What TypeScript and the package managers forgive, and no more.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A file with nothing but comments is `null`.
pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    parse_to_serde_value(text, &JSONC).map_err(|error| Fault {
        line: error.line_display(),
        problem: match error.kind() {
            ParseErrorKind::NestingDepthExceeded => "nested over 512 levels deep",
            _ => "not valid JSON",
        },
    })
}

/// The strings of a field that holds one or a list of them.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}
