//! The tags and interpolations of a single-file component. It forgives anything.

/// A piece of the file, with its offset.
#[derive(Clone, Copy, Default)]
pub struct Span<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Span<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// What follows a prefix.
    pub fn after(self, prefix: &str) -> Option<Self> {
        Some(Self {
            text: self.text.strip_prefix(prefix)?,
            start: self.start + prefix.len(),
        })
    }

    /// What precedes and what follows the first separator. With none, all of it and nothing.
    pub fn split(self, separator: &str) -> (Self, Self) {
        let (before, after) = self.text.split_once(separator).unwrap_or((self.text, ""));
        let start = self.end() - after.len();
        (
            Self {
                text: before,
                ..self
            },
            Self { text: after, start },
        )
    }
}

pub struct Tag<'a> {
    pub name: Span<'a>,
    /// Each name with its value, which is empty if there is none.
    pub attributes: Vec<(Span<'a>, Span<'a>)>,
    pub is_self_closing: bool,
}

impl<'a> Tag<'a> {
    pub fn attribute(&self, name: &str) -> Option<Span<'a>> {
        let found = self.attributes.iter().find(|(key, _)| key.text == name);
        found.map(|(_, value)| *value)
    }
}

pub enum Token<'a> {
    Open(Tag<'a>),
    Close(Span<'a>),
    /// The inside of `{{ ... }}`.
    Interpolation(Span<'a>),
}

pub struct Scanner<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn take(&mut self, length: Option<usize>) -> Span<'a> {
        let rest = self.rest();
        let span = Span {
            text: &rest[..length.unwrap_or(rest.len())],
            start: self.offset,
        };
        self.offset = span.end();
        span
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.offset += if is_next { token.len() } else { 0 };
        is_next
    }

    /// Takes the text up to a marker, and skips that.
    pub fn until(&mut self, marker: &str) -> Span<'a> {
        let span = self.take(self.rest().find(marker));
        self.eat(marker);
        span
    }

    fn word(&mut self) -> Span<'a> {
        let ends = |next: char| next.is_whitespace() || matches!(next, '>' | '/' | '=');
        self.take(self.rest().find(ends))
    }

    fn skip_space(&mut self) {
        self.take(self.rest().find(|next: char| !next.is_whitespace()));
    }

    fn tag(&mut self) -> Tag<'a> {
        let name = self.word();
        let mut attributes = Vec::new();
        let is_self_closing = loop {
            self.skip_space();
            if self.eat("/>") {
                break true;
            }
            if self.eat(">") || self.rest().is_empty() {
                break false;
            }
            if !self.eat("/") {
                attributes.push((self.word(), self.value()));
            }
        };
        Tag {
            name,
            attributes,
            is_self_closing,
        }
    }

    fn value(&mut self) -> Span<'a> {
        self.skip_space();
        if !self.eat("=") {
            return self.take(Some(0));
        }
        self.skip_space();
        match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            Some(quote) => self.until(quote),
            None => self.word(),
        }
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.take(Some(self.rest().find(['<', '{'])?));
            if self.eat("<!--") {
                self.until("-->");
            } else if self.eat("{{") {
                return Some(Token::Interpolation(self.until("}}")));
            } else if self.eat("</") {
                return Some(Token::Close(self.word()));
            } else if !self.eat("{")
                && self.eat("<")
                && self.rest().starts_with(char::is_alphabetic)
            {
                return Some(Token::Open(self.tag()));
            }
        }
    }
}
