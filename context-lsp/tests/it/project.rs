//! A repository on disk with its servers, and questions about it as readable text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use context_core::Snapshot;
use context_core::internal::Interrupt;
use context_core::internal::facts::Position;
use context_lsp::{Config, Conversation, Destination, LspUnavailable, Need, Place, Servers};
use tempfile::TempDir;

pub struct Project {
    /// First, so that the servers stop before their folder is deleted.
    pub servers: Servers,
    pub root: PathBuf,
    files: BTreeMap<String, String>,
    scratch: TempDir,
}

impl Project {
    /// `SCRATCH` in the settings stands for a folder outside the repository.
    pub fn new(settings: &str, files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().expect("a temporary folder");
        let outside = scratch.path().canonicalize().expect("a real path");
        let root = outside.join("my café");
        fs::create_dir(&root).expect("a new folder");
        let settings = settings.replace("SCRATCH", &outside.to_string_lossy());
        let config = Config::parse(&settings).expect("valid settings");
        let mut project = Self {
            servers: Servers::new(&root, config, &env::var_os("PATH").unwrap_or_default()),
            root,
            files: BTreeMap::new(),
            scratch,
        };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn write(&mut self, path: &str, text: &str) {
        write(&self.root.join(path), text);
        self.files.insert(path.to_owned(), text.to_owned());
    }

    pub fn remove(&mut self, path: &str) {
        fs::remove_file(self.root.join(path)).expect("an existing file");
        self.files.remove(path);
    }

    /// Asks about the first `name` in a file, and describes each place by the word that is there.
    pub fn ask(&self, question: Question, file: &str, name: &str) -> String {
        self.ask_with(question, file, name, Need::Required, &Interrupt::default())
    }

    pub fn ask_with(
        &self,
        question: Question,
        file: &str,
        name: &str,
        need: Need,
        interrupt: &Interrupt,
    ) -> String {
        let snapshot = Snapshot::in_memory(&self.files);
        let conversation = self.servers.consult(&snapshot, file, need, interrupt);
        let answer = conversation.and_then(|mut conversation| {
            conversation.include(snapshot.paths());
            question.put(&mut conversation, &self.place_of(file, name))
        });
        match answer {
            Ok(found) => {
                let lines: Vec<String> = found.iter().map(|at| self.describe(at)).collect();
                lines.join(", ")
            }
            Err(LspUnavailable::NotInstalled(names))
                if names.iter().any(|name| name != "scripted") =>
            {
                format!(
                    "{names:?} missing: run scripts/install-test-tools.sh DIR, add DIR/bin to PATH"
                )
            }
            Err(silence) => silence.to_string(),
        }
    }

    fn place_of(&self, file: &str, name: &str) -> Place {
        let position = (1..)
            .zip(self.files[file].lines())
            .find_map(|(line, text)| {
                let column = text.find(name)? as u32;
                Some(Position { line, column })
            });
        Place {
            path: file.into(),
            position: position.expect("the name in the file"),
        }
    }

    fn describe(&self, destination: &Destination) -> String {
        let Destination::Inside(Place { path, position }) = destination else {
            return "outside".to_owned();
        };
        let line = self.files[&**path].lines().nth(position.line as usize - 1);
        let rest = &line.expect("a line of the file")[position.column as usize..];
        let word: String = rest.chars().take_while(|c| c.is_alphanumeric()).collect();
        format!("{path}:{} {word}", position.line)
    }
}

#[derive(Clone, Copy)]
pub enum Question {
    Definitions,
    References,
    Implementations,
    Callees,
}

impl Question {
    fn put(
        self,
        server: &mut Conversation<'_>,
        at: &Place,
    ) -> Result<Vec<Destination>, LspUnavailable> {
        let places = match self {
            Self::Definitions => return server.definitions(at),
            Self::References => server.references(at),
            Self::Implementations => server.implementations(at),
            Self::Callees => server.callees(at),
        };
        Ok(places?.into_iter().map(Destination::Inside).collect())
    }
}

pub fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().expect("a folder")).expect("a writable folder");
    fs::write(file, text).expect("a writable file");
}
