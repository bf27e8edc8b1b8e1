//! The light tier, whose facts hold no imports and no types. `uses::by_name` matches its names.

use super::python::PYTHON;
use super::{Members, Names, Semantics, Types};
use crate::conventions::ConventionFile;
use crate::value::Values;

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/light.toml"));

/// The rules that are taken from Python are about facts that a light language does not have.
pub(super) static LIGHT: Semantics = Semantics {
    names: Names {
        global: |_, _, _, _| Values::default(),
        ..PYTHON.names
    },
    types: Types {
        is_same: |_, a, b| a.path == b.path && a.qualified_name() == b.qualified_name(),
        other_parts: |_, _| Vec::new(),
        ..PYTHON.types
    },
    members: Members {
        elsewhere: |_, _, _| Values::default(),
        ..PYTHON.members
    },
    conventions: &CONVENTIONS,
    ..PYTHON
};
