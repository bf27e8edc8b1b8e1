//! Where the user's cache, state and settings are kept by default.
//!
//! Users have data in these folders, so none may ever move.

use std::env;
use std::path::PathBuf;

/// A kind of data that has a folder of its own.
#[derive(Clone, Copy, Debug)]
pub enum UserFolder {
    /// What may be deleted at any time.
    Cache,
    /// Sessions, handoffs and stored output.
    State,
    /// The user's settings.
    Config,
}

impl UserFolder {
    /// The folder that its `CTX_` variable names, or else the platform's.
    pub fn path(self) -> Option<PathBuf> {
        self.path_with(variable)
    }

    /// The platform's folder, whatever its `CTX_` variable says.
    pub fn usual_path(self) -> Option<PathBuf> {
        self.path_with(|name| variable(name).filter(|_| !name.starts_with("CTX_")))
    }

    fn path_with(self, variable: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
        let home = || match self {
            // Sessions are never put in a home that only the system's user database names.
            Self::State => variable("HOME"),
            Self::Cache | Self::Config => env::home_dir(),
        };
        self.path_on(env::consts::OS, &variable, home)
    }

    fn path_on(
        self,
        system: &str,
        variable: impl Fn(&str) -> Option<PathBuf>,
        home: impl Fn() -> Option<PathBuf>,
    ) -> Option<PathBuf> {
        let (own, xdg, in_home) = match self {
            Self::Cache => ("CTX_CACHE_DIR", "XDG_CACHE_HOME", ".cache"),
            Self::State => ("CTX_STATE_DIR", "XDG_STATE_HOME", ".local/state"),
            Self::Config => ("CTX_CONFIG_DIR", "XDG_CONFIG_HOME", ".config"),
        };
        if let Some(chosen) = variable(own) {
            return Some(chosen);
        }
        let parent = match (system, self) {
            // `ctx` there holds the sessions, which must outlive a deleted cache.
            ("windows", Self::Cache) => return Some(variable("LOCALAPPDATA")?.join("ctx-cache")),
            ("windows", Self::State) => variable("LOCALAPPDATA")?,
            ("windows", Self::Config) => variable("APPDATA")?,
            ("macos", Self::Cache) => home()?.join("Library/Caches"),
            ("macos", Self::State) => home()?.join("Library/Application Support"),
            // A relative one would count from the current folder, which is the repository.
            _ => match variable(xdg).filter(|folder| folder.is_absolute()) {
                Some(folder) => folder,
                None => home()?.join(in_home),
            },
        };
        Some(parent.join("ctx"))
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty());
    value.map(PathBuf::from)
}

#[cfg(all(test, unix))]
mod tests {
    use super::UserFolder::{Cache, Config, State};

    fn folders(system: &str, variables: &[(&str, &str)]) -> String {
        let variable = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.into());
        let each = [Cache, State, Config].map(|kind| {
            let folder = kind.path_on(system, variable, || Some("/h".into()));
            folder.unwrap_or_default().display().to_string()
        });
        each.join(", ")
    }

    #[test]
    fn each_platform_keeps_its_folders() {
        let windows = [("LOCALAPPDATA", "/local"), ("APPDATA", "/roaming")];
        assert_eq!(
            folders("windows", &windows),
            "/local/ctx-cache, /local/ctx, /roaming/ctx"
        );
        assert_eq!(
            folders("linux", &[]),
            "/h/.cache/ctx, /h/.local/state/ctx, /h/.config/ctx"
        );
        assert_eq!(
            folders(
                "macos",
                &[("XDG_CACHE_HOME", "/x"), ("XDG_CONFIG_HOME", "/y")]
            ),
            "/h/Library/Caches/ctx, /h/Library/Application Support/ctx, /y/ctx"
        );
    }

    #[test]
    fn variables_choose_a_folder_but_not_a_relative_xdg_one() {
        let set = [
            ("CTX_CACHE_DIR", "c"),
            ("XDG_STATE_HOME", "/s"),
            ("XDG_CONFIG_HOME", "."),
        ];
        assert_eq!(folders("linux", &set), "c, /s/ctx, /h/.config/ctx");
    }
}
