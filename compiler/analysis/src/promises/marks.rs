//! The attributes in `PhpAot\`, and the doc tags that mean the same.

use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_semantic::Namespace;
use php_aot_support::nearest;
use php_aot_syntax::ast::{Attribute, ExpressionKind};

use crate::collect::class_name;
use crate::{Finding, text};

const NAMESPACE: &str = "PhpAot\\";
const TAG_START: &str = "@aot-";

pub const ARRAY_COPY: &str = "array-copy";
pub const LOOP_CONSTANT: &str = "loop-constant";
pub const BOXED_VALUE: &str = "boxed-value";
pub const INSPECTIONS: [&str; 3] = [ARRAY_COPY, LOOP_CONSTANT, BOXED_VALUE];

/// Those of a class count for its methods too.
#[derive(Clone, Default)]
pub struct Marks {
    pub colors: Vec<String>,
    pub inspections: Vec<&'static str>,
    pub never_throws: bool,
    pub is_immutable: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Color,
    Inspect,
    NoThrow,
    Immutable,
    Inline,
}

/// With the attribute and the tag of each.
const KINDS: [(Kind, &str, &str); 5] = [
    (Kind::Color, "Color", "color"),
    (Kind::Inspect, "Inspect", "inspect"),
    (Kind::NoThrow, "NoThrow", "no-throw"),
    (Kind::Immutable, "Immutable", "immutable"),
    (Kind::Inline, "Inline", "inline"),
];

/// A test that is quicker than parsing.
pub fn may_have_marks(source: &[u8]) -> bool {
    let source = text(source).to_ascii_lowercase();
    source.contains("phpaot") || source.contains(TAG_START)
}

/// What stands before a declaration's body.
pub struct Head<'a> {
    pub source: &'a [u8],
    pub namespace: &'a Namespace,
    pub attributes: &'a [Attribute],
    /// Up to the name.
    pub span: Span,
    pub is_of_class: bool,
}

struct Written {
    /// Or else why there is none.
    kind: Result<Kind, Diagnostic>,
    span: Span,
    arguments: Vec<String>,
}

impl Head<'_> {
    /// Adds the head's marks, and gives what is wrong with them.
    pub fn mark(&self, marks: &mut Marks) -> Vec<Finding> {
        let written = self.attributes.iter().filter_map(|it| self.attribute(it)).chain(self.tags());
        let mistakes = written.filter_map(|it| {
            it.kind
                .and_then(|kind| self.apply(kind, it.arguments, marks))
                .err()
                .map(|mistake| mistake.at(it.span))
        });
        mistakes.map(|diagnostic| Finding { code: "annotation", diagnostic }).collect()
    }

    fn apply(&self, kind: Kind, arguments: Vec<String>, marks: &mut Marks) -> Result<(), Diagnostic> {
        match kind {
            Kind::Color if arguments.is_empty() => {
                return Err(Diagnostic::error("no color is named")
                    .with_help("write `Color('pure')` or `@aot-color pure`"));
            }
            Kind::Color => marks.colors.extend(arguments),
            Kind::Inspect if arguments.is_empty() => marks.inspections.extend(INSPECTIONS),
            Kind::Inspect => {
                for name in arguments {
                    let known = INSPECTIONS.into_iter().find(|known| *known == name);
                    marks.inspections.push(known.ok_or_else(|| unknown("inspection", &name, &INSPECTIONS))?);
                }
            }
            Kind::NoThrow => marks.never_throws = true,
            Kind::Immutable if self.is_of_class => marks.is_immutable = true,
            Kind::Immutable => return Err(Diagnostic::error("only a class can be immutable")),
            Kind::Inline if self.is_of_class => {
                return Err(Diagnostic::error("only a function or method can be inlined"));
            }
            // The optimizer reads this one itself.
            Kind::Inline => {}
        }
        Ok(())
    }

    fn attribute(&self, written: &Attribute) -> Option<Written> {
        let full = class_name(self.namespace, &written.name)?;
        let (_, name) =
            full.split_at_checked(NAMESPACE.len()).filter(|it| it.0.eq_ignore_ascii_case(NAMESPACE))?;
        if php_aot_interop::ATTRIBUTES.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            return None;
        }
        let arguments = written.arguments.iter().map(|argument| match &argument.value.kind {
            ExpressionKind::String(literal) => Some(text(literal)),
            _ => None,
        });
        let arguments: Option<Vec<_>> = arguments.collect();
        let kind = match KINDS.iter().find(|it| it.1.eq_ignore_ascii_case(name)) {
            Some(_) if arguments.is_none() => Err(Diagnostic::error("the arguments must be literal strings")),
            Some(found) => Ok(found.0),
            None => Err(unknown(
                "attribute",
                name,
                &[&KINDS.map(|it| it.1)[..], &php_aot_interop::ATTRIBUTES].concat(),
            )),
        };
        Some(Written { kind, span: written.name.span, arguments: arguments.unwrap_or_default() })
    }

    /// A tag starts a line of a doc comment.
    fn tags(&self) -> impl Iterator<Item = Written> {
        let mut end = self.span.start;
        self.source[self.span.range()].split_inclusive(|byte| b"\n*".contains(byte)).filter_map(
            move |piece| {
                end += piece.len() as u32;
                let start = end - piece.trim_ascii_start().len() as u32;
                let tag = text(piece.trim_ascii_start().strip_prefix(TAG_START.as_bytes())?);
                let mut words =
                    tag.split(|it: char| it.is_whitespace() || ",*".contains(it)).filter(|it| !it.is_empty());
                let name = words.next()?;
                let kind = KINDS.iter().find(|it| it.2 == name).map(|it| it.0);
                Some(Written {
                    kind: kind.ok_or_else(|| unknown("tag", name, &KINDS.map(|it| it.2))),
                    span: Span::new(start, end.min(start + (TAG_START.len() + name.len()) as u32)),
                    arguments: words.map(Into::into).collect(),
                })
            },
        )
    }
}

fn unknown(what: &str, name: &str, known: &[&str]) -> Diagnostic {
    let help = match nearest(name, known.iter().copied()).first() {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("it has {}", known.join(", ")),
    };
    Diagnostic::error(format!("php-aot has no {what} `{name}`")).with_help(help)
}
