//! The types that doc comments claim. They are guesses like any other, and are never trusted.

use php_aot_syntax::ast::Function;

use crate::{Hint, Type};

/// Anything that nests deeper is not read.
const DEEPEST: usize = 4;

/// A type, then that of its elements, and so on as far as the comment says.
pub type Documented = Vec<Type>;

pub struct DocComment<'a>(&'a [u8]);

impl<'a> DocComment<'a> {
    pub fn of_function(source: &'a [u8], function: &Function) -> Self {
        Self(&source[function.span.start as usize..function.keyword.start as usize])
    }

    /// That of the property whose name starts at `offset`. Only modifiers and a type may stand between them.
    pub fn of_property(source: &'a [u8], offset: u32) -> Self {
        let before = &source[..offset as usize];
        let end = before
            .iter()
            .rposition(|byte| b"/;,{}()".contains(byte))
            .filter(|&end| before[..=end].ends_with(b"*/"));
        let start = end.and_then(|end| before[..end].windows(2).rposition(|it| it == b"/*"));
        Self(start.zip(end).map_or(&[], |(start, end)| &before[start..end]))
    }

    pub fn parameter(&self, name: &[u8]) -> Documented {
        let is_named = |rest: &[u8]| {
            let word = rest
                .trim_ascii_start()
                .strip_prefix(b"$")
                .and_then(|it| it.split(|&byte| !is_in_name(byte)).next());
            word == Some(name)
        };
        self.tagged(b"param ")
            .find(|(_, rest)| is_named(rest))
            .map(|(ty, _)| parse(ty, 0))
            .unwrap_or_default()
    }

    pub fn result(&self) -> Documented {
        self.tagged(b"return ").next().map(|(ty, _)| parse(ty, 0)).unwrap_or_default()
    }

    pub fn variable(&self) -> Documented {
        self.tagged(b"var ").next().map(|(ty, _)| parse(ty, 0)).unwrap_or_default()
    }

    pub fn has_tag(&self, tag: &[u8]) -> bool {
        self.0
            .split(|&byte| byte == b'@')
            .skip(1)
            .any(|text| text.split(|&byte| !is_in_name(byte)).next() == Some(tag))
    }

    /// The type after each such tag, and the text after that.
    fn tagged(&self, tag: &[u8]) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        self.0.split(|&byte| byte == b'@').filter_map(move |text| {
            let text = text.strip_prefix(tag)?.trim_ascii_start();
            Some(text.split_at(outermost(text, u8::is_ascii_whitespace).next()?.len()))
        })
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_-\\".contains(&byte)
}

/// Splits at the separators that are in no brackets.
fn outermost(text: &[u8], is_separator: impl Fn(&u8) -> bool) -> impl Iterator<Item = &[u8]> {
    let mut depth = 0;
    text.split(move |byte| {
        depth += i32::from(b"<({".contains(byte)) - i32::from(b">)}".contains(byte));
        depth == 0 && is_separator(byte)
    })
}

fn parse(text: &[u8], depth: usize) -> Documented {
    let mut levels = Documented::new();
    for member in outermost(text, |&byte| byte == b'|').filter(|_| depth < DEEPEST) {
        for (level, ty) in parse_member(member.trim_ascii(), depth).into_iter().enumerate() {
            levels.resize(levels.len().max(level + 1), Type::NEVER);
            levels[level] = levels[level] | ty;
        }
    }
    levels
}

fn parse_member(text: &[u8], depth: usize) -> Documented {
    if let Some(element) = text.strip_suffix(b"[]") {
        return [vec![Type::ARRAY], parse(element, depth + 1)].concat();
    }
    let (null, text) = text.strip_prefix(b"?").map_or((Type::NEVER, text), |rest| (Type::NULL, rest));
    let (name, rest) = text.split_at(text.iter().take_while(|&&byte| is_in_name(byte)).count());
    // Such as `positive-int` and `non-empty-list`.
    let ty = match name.rsplit(|&byte| byte == b'-').next().unwrap_or(name) {
        b"list" => Type::ARRAY,
        // People write `float` for any number.
        b"float" | b"double" => Type::NUMBER,
        b"integer" => Type::INT,
        b"boolean" => Type::BOOL,
        // Nothing, or the parameter of a template.
        [] | [b'T'] | [b'T', b'A'..=b'Z', ..] | b"key" | b"numeric" | b"resource" | b"scalar" => Type::ANY,
        name => Hint::named(name).possible,
    };
    let arguments =
        rest.strip_prefix(b"<").and_then(|rest| rest.strip_suffix(b">")).filter(|_| ty == Type::ARRAY);
    let element = arguments.and_then(|arguments| outermost(arguments, |&byte| byte == b',').last());
    [vec![ty | null], element.map(|element| parse(element, depth + 1)).unwrap_or_default()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_give_types_and_those_of_elements() {
        let comment = DocComment(b"/** @param array<string, list<int>> $rows Text\n * @param ?Node[] $row\n * @return int|false */");
        assert_eq!(comment.parameter(b"rows"), [Type::ARRAY, Type::ARRAY, Type::INT]);
        assert_eq!(comment.parameter(b"row"), [Type::ARRAY, Type::OBJECT | Type::NULL]);
        assert_eq!(comment.parameter(b"other"), []);
        assert_eq!(comment.result(), [Type::INT | Type::FALSE]);
    }

    #[test]
    fn a_property_has_only_the_comment_right_before_it() {
        let source = b"{ /** @var non-empty-string */ private $a; private $b; }";
        assert_eq!(DocComment::of_property(source, 39).variable(), [Type::STRING]);
        assert_eq!(DocComment::of_property(source, 51).variable(), []);
    }
}
