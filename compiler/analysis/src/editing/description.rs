//! What a name means, and where it is declared.

use php_aot_diagnostics::Span;
use php_aot_syntax::parse_mended;

use super::{Item, ItemKind, as_name, namespace_at, outline, word_at};
use crate::Symbols;
use crate::checker::{Member, MemberKind, Subject, subject_at};
use crate::collect::class_name;
use crate::declarations::{Class, Declarations, Kind, Parameter, Signature};
use crate::types::Type;

pub struct Description {
    pub span: Span,
    /// As PHP would declare it.
    pub declaration: String,
    pub origin: Origin,
}

pub enum Origin {
    /// The first mention of a variable.
    Here(Span),
    Declared(Symbol),
}

pub struct Symbol {
    /// `Function`, `Constant` or `Class`.
    kind: ItemKind,
    name: String,
    member: Option<(ItemKind, String)>,
}

impl Symbol {
    pub fn is_in(&self, file: &Declarations) -> bool {
        match self.kind {
            ItemKind::Function => file.functions.iter().any(|it| it.name.eq_ignore_ascii_case(&self.name)),
            ItemKind::Constant => file.constants.contains(&self.name),
            _ => file.classes.iter().any(|it| it.name.eq_ignore_ascii_case(&self.name)),
        }
    }

    pub fn find_in(&self, source: &[u8]) -> Option<Item> {
        let find = |items: Vec<Item>, kind: ItemKind, name: &str| {
            items.into_iter().find(|item| match item.kind {
                ItemKind::Case | ItemKind::Constant => kind == ItemKind::Constant && item.name == name,
                ItemKind::Property => kind == ItemKind::Property && item.name == name,
                ItemKind::Interface | ItemKind::Enum => {
                    kind == ItemKind::Class && item.name.eq_ignore_ascii_case(name)
                }
                other => kind == other && item.name.eq_ignore_ascii_case(name),
            })
        };
        let item = find(outline(&parse_mended(source)?), self.kind, &self.name)?;
        match &self.member {
            Some((kind, name)) => find(item.members, *kind, name),
            None => Some(item),
        }
    }
}

pub fn describe(source: &[u8], offset: u32, symbols: &Symbols) -> Option<Description> {
    let file = parse_mended(source)?;
    // Classes are also named in types, imports, attributes and comments.
    let any_class = || {
        let word = word_at(source, offset);
        Some((
            word,
            Subject::Class(class_name(&namespace_at(&file, offset), &as_name(&source[word.range()]))?),
        ))
    };
    let (span, subject) = subject_at(&file, symbols, offset).or_else(any_class)?;
    let global = |kind, name| Origin::Declared(Symbol { kind, name, member: None });
    let (declaration, origin) = match subject {
        Subject::Function(name) => {
            let parameters = symbols.function(&name).map(parameters_and_result).unwrap_or_default();
            (format!("function {name}{parameters}"), global(ItemKind::Function, name))
        }
        Subject::Class(name) if symbols.has_class(&name) => (
            symbols.class(&name).map_or_else(|| format!("class {name}"), heading),
            global(ItemKind::Class, name),
        ),
        Subject::Class(_) => return None,
        Subject::Constant(name) => (format!("const {name}"), global(ItemKind::Constant, name)),
        Subject::Member(member) => describe_member(&member?, symbols)?,
        Subject::Variable(local, _) => {
            let type_name = local.type_name.as_deref().unwrap_or("mixed");
            (format!("{type_name} ${}", local.name), Origin::Here(local.first_mention))
        }
    };
    Some(Description { span, declaration, origin })
}

fn describe_member<'a>(member: &Member<'a>, symbols: &Symbols<'a>) -> Option<(String, Origin)> {
    let name = &member.name;
    symbols.known_lineage(member.class).into_iter().find_map(|class| {
        let owner = &class.name;
        let (kind, declaration) = match member.kind {
            MemberKind::Method | MemberKind::StaticMethod => {
                let method = class.method(name)?;
                (
                    ItemKind::Method,
                    format!("function {owner}::{}{}", method.name, parameters_and_result(method)),
                )
            }
            MemberKind::Property | MemberKind::StaticProperty => {
                (ItemKind::Property, typed(&class.property(name)?.holds, &format!("{owner}::${name}")))
            }
            MemberKind::Constant => class
                .constants
                .contains(name)
                .then(|| (ItemKind::Constant, format!("const {owner}::{name}")))?,
        };
        let symbol =
            Symbol { kind: ItemKind::Class, name: owner.clone(), member: Some((kind, name.clone())) };
        Some((declaration, Origin::Declared(symbol)))
    })
}

fn heading(class: &Class) -> String {
    let keyword = match class.kind {
        Kind::Open => "class",
        Kind::Final if class.interfaces.iter().any(|it| it == "UnitEnum" || it == "BackedEnum") => "enum",
        Kind::Final => "final class",
        Kind::Abstract => "abstract class",
        Kind::Interface => "interface",
        Kind::Trait => "trait",
    };
    let parent = class.parent.as_ref().map(|parent| format!(" extends {parent}")).unwrap_or_default();
    format!("{keyword} {}{parent}", class.name)
}

pub fn parameters_and_result(signature: &Signature) -> String {
    let spell = |parameter: &Parameter| {
        let reference = if parameter.by_reference { "&" } else { "" };
        let (spread, default) = match parameter {
            Parameter { is_variadic: true, .. } => ("...", ""),
            Parameter { is_optional: true, .. } => ("", " = …"),
            _ => ("", ""),
        };
        typed(&parameter.accepts, &format!("{reference}{spread}${}{default}", parameter.name))
    };
    let parameters: Vec<_> = signature.parameters.iter().map(spell).collect();
    format!("({}): {}", parameters.join(", "), signature.returns).trim_end_matches(": ").into()
}

fn typed(ty: &Type, name: &str) -> String {
    format!("{ty} {name}").trim_start().into()
}
