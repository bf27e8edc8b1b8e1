//! Splits a shell command line into simple commands, well enough to see what they would do.
//!
//! Nothing is expanded. A substitution's commands are listed like any others, unless it is quoted.

use std::iter::Peekable;
use std::mem;
use std::str::Chars;

/// One program with its arguments, and the files that its output is redirected to.
#[derive(Debug, Default)]
pub struct Simple {
    pub words: Vec<String>,
    pub outputs: Vec<String>,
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

struct Splitter<'a> {
    input: Peekable<Chars<'a>>,
    done: Vec<Simple>,
    command: Simple,
    word: Option<String>,
    role: Role,
    here_document_ends: Vec<String>,
}

pub fn split(line: &str) -> Vec<Simple> {
    let mut splitter = Splitter {
        input: line.chars().peekable(),
        done: Vec::new(),
        command: Simple::default(),
        word: None,
        role: Role::default(),
        here_document_ends: Vec::new(),
    };
    while let Some(next) = splitter.input.next() {
        splitter.take(next);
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
                self.skip_here_documents();
            }
            ';' | '&' | '|' | '(' | ')' | '`' => self.end_command(),
            '>' | '<' => self.read_redirection(next),
            ' ' | '\t' => self.end_word(),
            other => self.word.get_or_insert_default().push(other),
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

    fn skip_here_documents(&mut self) {
        for end in mem::take(&mut self.here_document_ends) {
            while self.input.peek().is_some() {
                let line: String = self.input.by_ref().take_while(|it| *it != '\n').collect();
                if line.trim() == end {
                    break;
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
            Role::HereDocumentEnd => self.here_document_ends.push(word),
            Role::Ignored => {}
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.role = Role::default();
        self.done.push(mem::take(&mut self.command));
    }
}
