//! A `ctx` command as a value: its name, operands and flags, without their meaning.

use std::fmt;
use std::str::FromStr;

use lexopt::{Arg, Parser, ValueExt};

use super::shell_quote;
use crate::{Error, Result};

/// The flags that take a value, in any command.
const TAKE_VALUES: [&str; 27] = [
    "--after-context",
    "--before-context",
    "--commits",
    "--context",
    "--focus",
    "--glob",
    "--include",
    "--limit",
    "--lines",
    "--max-tokens",
    "--regexp",
    "--root",
    "--run",
    "--section",
    "--session",
    "--since",
    "--term",
    "--timeout",
    "--type",
    "--within",
    "--workspace",
    "-A",
    "-B",
    "-C",
    "-e",
    "-g",
    "-t",
];

/// The flags that set up a process. Whoever follows a command in an open engine has no use for them.
const PROCESS_FLAGS: [&str; 5] = ["--again", "--json", "--root", "--session", "--workspace"];

/// The operand that stands for standard input.
const STANDARD_INPUT: &str = "-";

/// A longer operand is not worth repeating to a model that has just written it.
const MAX_REPEATED_BYTES: usize = 200;

/// A `ctx` command. It prints for a POSIX shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    /// The command's name, such as `search`.
    pub name: String,
    /// What follows the name, apart from flags.
    pub operands: Vec<String>,
    flags: Vec<Flag>,
    /// The flags that stand before the name.
    roots: Vec<Flag>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Flag {
    name: String,
    value: Option<String>,
}

impl Flag {
    fn new(name: &str, value: Option<String>) -> Self {
        let name = name.to_owned();
        Self { name, value }
    }
}

impl CommandLine {
    /// A command with no operands or flags yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            operands: Vec::new(),
            flags: Vec::new(),
            roots: Vec::new(),
        }
    }

    /// Adds operands.
    pub fn operands(mut self, operands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.operands.extend(operands.into_iter().map(Into::into));
        self
    }

    /// Adds a flag that has no value, if it is on.
    pub fn switch(mut self, flag: &str, is_on: bool) -> Self {
        self.flags.extend(is_on.then(|| Flag::new(flag, None)));
        self
    }

    /// Adds a flag once for each value.
    pub fn values(mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let with_value = |value: String| Flag::new(flag, Some(value));
        let values = values.into_iter().map(|value| value.to_string());
        self.flags.extend(values.map(with_value));
        self
    }

    /// Adds a flag that says which roots to open, once for each value.
    pub fn roots(mut self, flag: &str, values: &[String]) -> Self {
        let with_value = |value: &String| Flag::new(flag, Some(value.clone()));
        self.roots.extend(values.iter().map(with_value));
        self
    }

    /// Takes a long text from standard input, in place of repeating it.
    pub fn without_long_operand(mut self) -> Self {
        if let [text] = self.operands.as_mut_slice()
            && (text.len() > MAX_REPEATED_BYTES || text.contains('\n'))
        {
            *text = STANDARD_INPUT.to_owned();
        }
        self
    }

    /// Whether the command is incomplete without a text on standard input.
    pub fn needs_standard_input(&self) -> bool {
        self.operands == [STANDARD_INPUT]
    }

    /// The command without the program's name and its roots.
    pub fn arguments(&self) -> String {
        let operands = self.operands.iter().map(|it| shell_quote(it).into_owned());
        let flags = self.flags.iter().map(Flag::to_string);
        let looks_like_flag = |it: &String| it.starts_with('-') && it != STANDARD_INPUT;
        let mut words = vec![self.name.clone()];
        if self.operands.iter().any(looks_like_flag) {
            words.extend(flags.chain(["--".to_owned()]).chain(operands));
        } else {
            words.extend(operands.chain(flags));
        }
        words.join(" ")
    }

    /// Reads a command, or gives `None` if the text is not `ctx`, a name and well-formed words.
    /// Backticks around it are dropped, as are the flags that only set up a process.
    pub fn parse(text: &str) -> Option<Self> {
        let rest = text.trim().trim_matches('`').strip_prefix("ctx ")?;
        Self::from_words(shlex::split(rest)?).ok()?
    }

    fn from_words(words: Vec<String>) -> Result<Option<Self>, lexopt::Error> {
        let mut parser = Parser::from_args(words);
        let (mut operands, mut flags) = (Vec::new(), Vec::new());
        while let Some(argument) = parser.next()? {
            let name = match argument {
                Arg::Short(letter) => format!("-{letter}"),
                Arg::Long(word) => format!("--{word}"),
                Arg::Value(operand) => {
                    operands.push(operand.string()?);
                    continue;
                }
            };
            let mut value = None;
            if Self::takes_value(&name) {
                value = Some(parser.value()?.string()?);
            } else if name.starts_with("--") {
                // Kept so that the error can name a flag that no command has.
                value = parser.optional_value().map(ValueExt::string).transpose()?;
            }
            if !PROCESS_FLAGS.contains(&name.as_str()) {
                flags.push(Flag { name, value });
            }
        }
        let mut operands = operands.into_iter();
        Ok(operands.next().map(|name| Self {
            flags,
            ..Self::new(&name).operands(operands)
        }))
    }

    /// Whether a flag is followed by a value.
    pub fn takes_value(flag: &str) -> bool {
        TAKE_VALUES.contains(&flag)
    }

    /// Removes a flag, in any of its spellings, and says whether it was there.
    pub fn take_switch(&mut self, spellings: &[&str]) -> bool {
        self.take_last_switch(spellings).is_some()
    }

    /// Removes flags that override each other, and gives the last one.
    pub fn take_last_switch(&mut self, spellings: &[&str]) -> Option<String> {
        let is_named = |it: &mut Flag| it.value.is_none() && spellings.contains(&it.name.as_str());
        let last = self.flags.extract_if(.., is_named).last();
        last.map(|flag| flag.name)
    }

    /// Removes a flag, in any of its spellings, and gives its values.
    pub fn take_values(&mut self, spellings: &[&str]) -> Vec<String> {
        let is_named = |flag: &mut Flag| spellings.contains(&flag.name.as_str());
        let taken = self.flags.extract_if(.., is_named);
        taken.filter_map(|flag| flag.value).collect()
    }

    /// Removes a flag whose value is a number, and gives that.
    pub fn take_number<T: FromStr>(&mut self, spellings: &[&str]) -> Result<Option<T>> {
        let parse = |text: String| {
            let cause = format!("{text:?} is no value for {}", spellings.join(" or "));
            text.parse()
                .map_err(|_| Error::invalid(cause, "give a number that is not negative"))
        };
        self.take_values(spellings).pop().map(parse).transpose()
    }

    /// Fails if a flag is left that nothing has taken.
    pub fn check_all_taken(&self) -> Result<()> {
        match self.flags.first() {
            Some(flag) => Err(Error::invalid(
                format!("{} has no flag '{}'", self.name, flag.name),
                "pass a hint exactly as it was given",
            )),
            None => Ok(()),
        }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ctx ")?;
        for flag in &self.roots {
            write!(f, "{flag} ")?;
        }
        f.write_str(&self.arguments())
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(value) = &self.value else {
            return f.write_str(&self.name);
        };
        // A value that looks like a flag must be joined to its own, and a session's name always is.
        let separator = if value.starts_with('-') || self.name == "--session" {
            '='
        } else {
            ' '
        };
        write!(f, "{}{separator}{}", self.name, shell_quote(value))
    }
}
