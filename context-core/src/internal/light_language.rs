//! The table of light languages, which have definitions but no imports or types.

use serde::{Deserialize, Serialize};

use super::language::{Content, Layout};

macro_rules! light_languages {
    ($($variant:ident: $name:literal, $key:literal, $content:ident, $layout:ident,
        [$($extension:literal),+];)+) => {
        /// A language whose definitions are parsed, and whose uses are matched by name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum LightLanguage {
            $($variant),+
        }

        impl LightLanguage {
            /// Every light language.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub(super) fn with_extension(extension: &str) -> Option<Self> {
                match extension {
                    $($($extension)|+ => Some(Self::$variant),)+
                    _ => None,
                }
            }

            pub(super) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            pub(super) fn key(self) -> &'static str {
                match self { $(Self::$variant => $key),+ }
            }

            pub(super) fn content(self) -> Content {
                match self { $(Self::$variant => Content::$content),+ }
            }

            pub(super) fn layout(self) -> Layout {
                match self { $(Self::$variant => Layout::$layout),+ }
            }
        }
    };
}

light_languages! {
    Dart: "Dart", "dart", Program, Free, ["dart"];
    Elixir: "Elixir", "elixir", Program, Free, ["ex", "exs"];
    GraphQl: "GraphQL", "graphql", Declarative, Free, ["graphql", "graphqls", "gql"];
    Hcl: "HCL", "hcl", Declarative, Free, ["tf", "hcl"];
    Lua: "Lua", "lua", Program, Free, ["lua"];
    Protobuf: "Protocol Buffers", "protobuf", Declarative, Free, ["proto"];
    Scala: "Scala", "scala", Program, Significant, ["scala", "sbt"];
    Shell: "Shell", "shell", Program, Free, ["sh", "bash"];
    Sql: "SQL", "sql", Declarative, Free, ["sql"];
    Swift: "Swift", "swift", Program, Free, ["swift"];
    Zig: "Zig", "zig", Program, Free, ["zig"];
}
