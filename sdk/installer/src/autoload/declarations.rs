//! Finds the classes that a file declares. It skims and does not parse, so that it is fast and takes
//! code of any PHP version, valid or not.

use memchr::{memchr2, memmem};

/// The full names of the classes, interfaces, traits and enums in `source`.
pub(super) fn declared_classes(source: &[u8]) -> Vec<Vec<u8>> {
    let (mut classes, mut namespace) = (Vec::new(), Vec::new());
    let mut tokens = Tokens::new(source).peekable();
    let mut previous: &[u8] = b"";
    while let Some(token) = tokens.next() {
        let is_member = matches!(previous, b"$" | b"->" | b"::");
        let is = |keyword: &str| !is_member && token.eq_ignore_ascii_case(keyword.as_bytes());
        if is("namespace") {
            let name = tokens.next_if(|next| is_name(next));
            if matches!(tokens.peek().copied(), Some(b";" | b"{" | b"?>")) {
                namespace = name.map_or_else(Vec::new, |name| [name, b"\\"].concat());
            }
        } else if is("class") || is("interface") || is("trait") || is("enum") {
            let is_declared = |name: &&[u8]| {
                is_name(name) && !NOT_NAMES.iter().any(|word| name.eq_ignore_ascii_case(word.as_bytes()))
            };
            classes.extend(tokens.next_if(is_declared).map(|name| [&namespace, name].concat()));
        } else if is("__halt_compiler") {
            break;
        }
        previous = token;
    }
    classes
}

/// Words that can follow an anonymous `class`, or a class or constant that is called `Enum`.
const NOT_NAMES: [&str; 5] = ["extends", "implements", "as", "instanceof", "insteadof"];

fn is_name(token: &[u8]) -> bool {
    token.first().is_some_and(|&first| is_name_byte(first) && !first.is_ascii_digit() && first != b'\\')
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'\\' || byte >= 0x80
}

/// Names and punctuation. Comments and text outside PHP's tags are left out; a string is its first byte.
struct Tokens<'a> {
    rest: &'a [u8],
}

impl<'a> Tokens<'a> {
    fn new(source: &'a [u8]) -> Self {
        let mut tokens = Self { rest: source };
        tokens.skip_markup();
        tokens
    }

    fn advance(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn advance_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        self.advance(self.rest.iter().position(|&byte| !belongs(byte)).unwrap_or(usize::MAX))
    }

    fn skip_past(&mut self, end: &[u8]) {
        self.advance(memmem::find(self.rest, end).map_or(usize::MAX, |start| start + end.len()));
    }

    fn skip_markup(&mut self) {
        self.skip_past(b"<?");
        while self.rest.starts_with(b"xml") {
            self.skip_past(b"<?");
        }
    }

    /// Stops before a closing tag, which ends the comment too.
    fn skip_line_comment(&mut self) {
        let line = &self.rest[..memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len())];
        self.advance(memmem::find(line, b"?>").unwrap_or(line.len()));
    }

    fn skip_string(&mut self, quote: u8) {
        while let Some(index) = memchr2(quote, b'\\', self.rest) {
            if self.advance(index + 1)[index] == quote {
                return;
            }
            self.advance(1);
        }
        self.advance(usize::MAX);
    }

    fn skip_heredoc(&mut self) {
        self.advance_while(|byte| b" \t'\"".contains(&byte));
        let label = self.advance_while(is_name_byte);
        while !label.is_empty() && !self.rest.is_empty() {
            self.advance(memchr2(b'\n', b'\r', self.rest).unwrap_or(usize::MAX));
            self.advance_while(|byte| byte.is_ascii_whitespace());
            if self.advance_while(|byte| is_name_byte(byte) && byte != b'\\') == label {
                return;
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.advance_while(|byte| byte.is_ascii_whitespace());
            match self.rest {
                [] => return None,
                [first, ..] if is_name_byte(*first) => return Some(self.advance_while(is_name_byte)),
                [b'#', b'[', ..] | [b'-', b'>', ..] | [b':', b':', ..] => return Some(self.advance(2)),
                [b'#', ..] | [b'/', b'/', ..] => self.skip_line_comment(),
                [b'/', b'*', ..] => {
                    self.advance(2);
                    self.skip_past(b"*/");
                }
                _ => break,
            }
        }
        let length =
            [&b"?>"[..], b"<<<"].iter().find(|it| self.rest.starts_with(it)).map_or(1, |it| it.len());
        let token = self.advance(length);
        match token {
            [quote @ (b'\'' | b'"' | b'`')] => self.skip_string(*quote),
            b"<<<" => self.skip_heredoc(),
            b"?>" => self.skip_markup(),
            _ => {}
        }
        Some(token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(source: &str) -> String {
        String::from_utf8(declared_classes(source.as_bytes()).join(&b' ')).unwrap()
    }

    #[test]
    fn each_class_gets_the_namespace_around_it() {
        let source = "<?php namespace A\\B { final CLASS/**/Café {} enum E:int {} } namespace { trait T {} }";
        assert_eq!(found(source), "A\\B\\Café A\\B\\E T");
    }

    #[test]
    fn lookalikes_are_passed_over() {
        let source = "class Html <?php 'class A\\' class B'; // class C ?> class D <?php /*/ class E */
            new class extends F {}; X::class and $class or $x->class and namespace\\f(); use Enum as G;
            <<<'END'\r\n class H\r\n ENDING class I\r\n  END; #[A] interface Real {} __halt_compiler(); class J";
        assert_eq!(found(source), "Real");
    }

    #[test]
    fn a_file_that_is_cut_off_anywhere_is_read() {
        let source = "<?php class A {} \"a\\\"\" /* c */ <<<E\nE; # ?> <?xml";
        assert!((13..=source.len()).all(|end| found(&source[..end]) == "A"));
    }
}
