//! Splits a shell command line into simple commands, well enough to see what they would do.
//!
//! Nothing is expanded. A substitution's commands are listed like any others, unless it is quoted.

use std::iter::Peekable;
use std::mem;
use std::str::Chars;

/// Words that may stand before the program that really runs.
const WRAPPERS: &[&str] = &[
    "!", "{", "command", "do", "elif", "else", "env", "exec", "if", "nice", "nohup", "sudo",
    "then", "time", "timeout", "until", "while", "xargs",
];

/// One program with its arguments, and where its input and output are.
#[derive(Debug, Default)]
pub struct Simple {
    pub(super) words: Vec<String>,
    /// The files that its output is redirected to.
    pub outputs: Vec<String>,
    /// The text of its here-documents.
    pub(super) input: String,
    /// Whether it reads what the command before it prints.
    pub(super) is_piped: bool,
    /// Which of the line's outermost parentheses it is in, from 1, or else 0.
    pub(super) subshell: usize,
}

impl Simple {
    /// The name of the program that really runs, and its arguments.
    pub fn call(&self) -> Option<(&str, Vec<&str>)> {
        let words = self.words.iter().map(String::as_str);
        let mut words = words.skip_while(|word| is_prefix(word));
        Some((words.next()?.rsplit('/').next()?, words.collect()))
    }
}

/// A wrapper, a variable's assignment, or a wrapper's flag or number.
fn is_prefix(word: &str) -> bool {
    WRAPPERS.contains(&word)
        || word.contains('=')
        || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

/// What the word being read is for.
#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Argument,
    Output,
    Ignored,
    HereDocumentEnd,
}

type Interrupted = (Simple, String, Role);

struct Splitter<'a> {
    input: Peekable<Chars<'a>>,
    done: Vec<Simple>,
    command: Simple,
    word: Option<String>,
    role: Role,
    /// The last line of each here-document to come, and the index of its command.
    here_document_ends: Vec<(String, usize)>,
    /// For each open parenthesis, the command that goes on after it, as it does after `$(`.
    open: Vec<Option<Interrupted>>,
    subshells: usize,
}

/// The commands of a line or a script, in order.
pub fn split(line: &str) -> Vec<Simple> {
    let mut splitter = Splitter {
        input: line.chars().peekable(),
        done: Vec::new(),
        command: Simple::default(),
        word: None,
        role: Role::default(),
        here_document_ends: Vec::new(),
        open: Vec::new(),
        subshells: 0,
    };
    while let Some(next) = splitter.input.next() {
        splitter.take(next);
    }
    while !splitter.open.is_empty() {
        splitter.close_parenthesis();
    }
    splitter.end_command();
    splitter.done
}

impl Splitter<'_> {
    fn take(&mut self, next: char) {
        match next {
            '\'' | '"' => self.read_quoted(next),
            '\\' => {
                if let Some(escaped) = self.input.next().filter(|it| *it != '\n') {
                    self.word.get_or_insert_default().push(escaped);
                }
            }
            '#' if self.word.is_none() => while self.input.next_if(|it| *it != '\n').is_some() {},
            '\n' => {
                self.end_command();
                self.read_here_documents();
            }
            ';' | '&' | '`' => self.end_command(),
            '|' => {
                self.end_command();
                self.command.is_piped = self.input.next_if_eq(&'|').is_none();
            }
            '(' => self.open_parenthesis(),
            ')' => self.close_parenthesis(),
            '>' | '<' => self.read_redirection(next),
            ' ' | '\t' => self.end_word(),
            other => self.word.get_or_insert_default().push(other),
        }
    }

    fn open_parenthesis(&mut self) {
        let word = self.word.take_if(|word| word.ends_with('$'));
        let outer = word.map(|word| (mem::take(&mut self.command), word, self.role));
        self.end_command();
        self.subshells += usize::from(self.open.is_empty());
        self.open.push(outer);
    }

    fn close_parenthesis(&mut self) {
        self.end_command();
        if let Some(Some((command, word, role))) = self.open.pop() {
            (self.command, self.word, self.role) = (command, Some(word), role);
        }
    }

    fn read_quoted(&mut self, quote: char) {
        let word = self.word.get_or_insert_default();
        while let Some(next) = self.input.next().filter(|it| *it != quote) {
            match next {
                '\\' if quote == '"' => word.extend(self.input.next()),
                other => word.push(other),
            }
        }
    }

    fn read_redirection(&mut self, sign: char) {
        // The 2 of `2>` is no argument.
        self.word.take_if(|word| word.parse::<u8>().is_ok());
        self.end_word();
        let mut operator = String::from(sign);
        while let Some(next) = self.input.next_if(|it| "<>&|-".contains(*it)) {
            operator.push(next);
        }
        self.role = match operator.as_str() {
            ">" | ">>" | ">|" => Role::Output,
            "<<" | "<<-" => Role::HereDocumentEnd,
            _ => Role::Ignored,
        };
    }

    fn read_here_documents(&mut self) {
        for (end, owner) in mem::take(&mut self.here_document_ends) {
            while self.input.peek().is_some() {
                let line: String = self.input.by_ref().take_while(|it| *it != '\n').collect();
                if line.trim() == end {
                    break;
                }
                if let Some(command) = self.done.get_mut(owner) {
                    command.input.extend([&line, "\n"]);
                }
            }
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else {
            return;
        };
        match mem::take(&mut self.role) {
            Role::Argument => self.command.words.push(word),
            Role::Output => self.command.outputs.push(word),
            Role::HereDocumentEnd => self.here_document_ends.push((word, self.done.len())),
            Role::Ignored => {}
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.role = Role::default();
        if self.command.words.is_empty() && self.command.outputs.is_empty() {
            return;
        }
        if !self.open.is_empty() {
            self.command.subshell = self.subshells;
        }
        self.done.push(mem::take(&mut self.command));
    }
}
