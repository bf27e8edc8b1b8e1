//! A project on disk, written as one string in which `//- PATH` starts each file.

use std::fs;
use std::path::Path;
use std::process::Command;

use context_router::{Bundle, Engine, EngineBuilder, Evidence, Query, Section};
use tempfile::TempDir;

/// A small application with a service, its callers, a namesake and a test.
pub const SHOP: &str = r#"
//- shop/users.py
from shop.mail import Mailer
from shop.models import User

MAX_RETRIES = 3


class UserService:
    def __init__(self, mailer: Mailer):
        self.mailer = mailer

    # Sends a link to the new address.
    def update_email(self, user: User, email: str) -> User:
        user.email = email
        self.mailer.send(email, "X-Verify-Link")
        return user
//- shop/mail.py
class Mailer:
    def send(self, address, body):
        """Delivers a message through the outgoing relay."""
        return address, body
//- shop/models.py
class User:
    pass


class Newsletter:
    def update_email(self, email):
        pass
//- shop/profile.py
from shop.models import Newsletter
from shop.users import MAX_RETRIES, UserService


def save_profile(users: UserService, newsletter: Newsletter, user, email):
    users.update_email(user, email)
    newsletter.update_email(email)
//- tests/test_users.py
from shop.users import UserService


def test_new_address():
    UserService(None).update_email(None, "a@example.com")
//- src/pages/jobs.tsx
export default function JobList() {
  return null;
}
//- __tests__/jobs.test.ts
test("lists", () => {});
"#;

pub struct Project {
    pub engine: Engine,
    root: TempDir,
    cache: TempDir,
}

impl Project {
    pub fn new(fixture: &str) -> Self {
        Self::with(fixture, Engine::builder().language_servers(false))
    }

    pub fn with(fixture: &str, builder: EngineBuilder) -> Self {
        let (root, cache) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let engine = builder.cache_dir(cache.path()).open(root.path()).unwrap();
        let project = Self {
            engine,
            root,
            cache,
        };
        for (path, text) in context_test_utils::files(fixture) {
            project.write(path, text);
        }
        project
    }

    /// The same project as a Git repository with one commit.
    pub fn committed(mut self) -> Self {
        assert!(self.git(&["init", "--quiet", "--initial-branch=main"]));
        assert!(self.commit());
        self.engine = self.open("");
        self
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// Another engine with the same cache, opened in one of the project's folders.
    pub fn open(&self, folder: &str) -> Engine {
        self.open_with(Engine::builder(), folder)
    }

    pub fn open_with(&self, builder: EngineBuilder, folder: &str) -> Engine {
        builder
            .language_servers(false)
            .cache_dir(self.cache.path())
            .open(self.root().join(folder))
            .unwrap()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Whether the command succeeded.
    pub fn git(&self, arguments: &[&str]) -> bool {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let mut git = Command::new("git");
        git.current_dir(self.root())
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(identity)
            .args(arguments)
            .output()
            .unwrap()
            .status
            .success()
    }

    pub fn commit(&self) -> bool {
        self.git(&["add", "--all"])
            && self.git(&["commit", "--quiet", "--allow-empty", "-m", "Change"])
    }

    pub fn answer(&self, query: Query) -> Bundle {
        self.engine.query(&query).unwrap()
    }

    /// Compares the references of a name, each written as `PATH:LINE CONFIDENCE`, in any order.
    #[track_caller]
    pub fn check_uses(&self, name: &str, expected: &[&str]) {
        let bundle = self.answer(Query::references(name).with_all(true));
        let uses = bundle
            .evidence()
            .iter()
            .filter(|item| item.section() == Section::Reference);
        let describe = |item: &Evidence| {
            format!(
                "{}:{} {:?}",
                item.path(),
                item.line().unwrap(),
                item.confidence().unwrap()
            )
        };
        let (mut found, mut expected) = (Vec::from_iter(uses.map(describe)), expected.to_vec());
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected, "{bundle}");
    }

    /// Compares the text form, which starts on the line after the opening quote.
    #[track_caller]
    pub fn check(&self, query: Query, expected: &str) {
        let actual = format!("\n{}", self.answer(query));
        assert!(actual == expected, "expected:{expected}\nbut got:{actual}");
    }
}

/// The paths of a bundle's evidence, without repeats.
pub fn paths(bundle: &Bundle) -> Vec<&str> {
    let mut paths: Vec<&str> = bundle.evidence().iter().map(|item| item.path()).collect();
    paths.dedup();
    paths
}
