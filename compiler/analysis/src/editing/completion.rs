//! The names that can go on from what has been typed.

use std::collections::BTreeMap;

use php_aot_diagnostics::Span;
use php_aot_semantic::Namespace;
use php_aot_syntax::{comments, parse_mended};

use super::description::parameters_and_result;
use super::{ItemKind, as_name, namespace_at, word_at};
use crate::checker::{Member, MemberKind, Subject, subject_at};
use crate::collect::class_name;
use crate::declarations::Access;
use crate::{Symbols, split_name, text};

/// Makes a name of nothing or of a keyword, and leaves room to finish the statement.
const PLACEHOLDER: &[u8] = b"_            ";

const MAX_NAMES: usize = 200;

pub struct Completions {
    /// What each of them replaces.
    pub span: Span,
    pub items: Vec<Completion>,
    /// Whether typing on can bring others.
    pub is_partial: bool,
}

pub struct Completion {
    pub kind: ItemKind,
    pub label: String,
    pub insertion: String,
    pub detail: String,
}

impl Completion {
    fn new(kind: ItemKind, label: String, detail: String) -> Self {
        Self { kind, insertion: label.clone(), label, detail }
    }
}

pub fn complete(source: &[u8], offset: u32, symbols: &Symbols) -> Option<Completions> {
    if comments(source).any(|comment| comment.start < offset && offset <= comment.end) {
        return None;
    }
    let word = word_at(source, offset);
    let has_sigil = source[..word.start as usize].ends_with(b"$");
    let span = Span::new(word.start - u32::from(has_sigil), offset);
    let (before, after) = source.split_at(word.end as usize);
    let file = parse_mended(&[before, PLACEHOLDER, after].concat());
    let typed = text(&source[span.range()]);
    let items = match file.as_ref().and_then(|file| subject_at(file, symbols, offset)) {
        Some((_, Subject::Member(member))) => members(&member?, symbols),
        Some((placeholder, Subject::Variable(_, mut known))) => {
            known.retain(|local| local.first_mention != placeholder);
            known.sort_by_key(|local| local.first_mention);
            let known =
                known.into_iter().map(|it| (format!("${}", it.name), it.type_name.unwrap_or_default()));
            known.map(|(name, detail)| Completion::new(ItemKind::Variable, name, detail)).collect()
        }
        _ if has_sigil || typed.is_empty() => return None,
        _ => {
            let namespace = file.as_ref().map(|file| namespace_at(file, offset)).unwrap_or_default();
            return Some(Completions { span, items: globals(&typed, &namespace, symbols), is_partial: true });
        }
    };
    Some(Completions { span, items, is_partial: false })
}

fn members<'a>(member: &Member<'a>, symbols: &Symbols<'a>) -> Vec<Completion> {
    let is_static = !matches!(member.kind, MemberKind::Method | MemberKind::Property);
    let is_visible = |access: Access| member.is_inside || !access.is_hidden;
    let mut found = BTreeMap::new();
    let mut offer = |kind: ItemKind, label: String, detail: String| {
        found.entry((label.clone(), kind as u8)).or_insert_with(|| Completion::new(kind, label, detail));
    };
    for class in symbols.known_lineage(member.class) {
        for method in class.methods.iter().filter(|it| is_visible(it.access) && !it.name.starts_with('$')) {
            // `parent::` reaches any method.
            let is_plain = method.access.is_static == is_static && !method.name.starts_with("__");
            if is_plain || (is_static && member.is_inside) {
                offer(ItemKind::Method, method.name.clone(), parameters_and_result(method));
            }
        }
        for property in
            class.properties.iter().filter(|it| is_visible(it.access) && it.access.is_static == is_static)
        {
            let sigil = if is_static { "$" } else { "" };
            offer(ItemKind::Property, format!("{sigil}{}", property.name), property.holds.to_string());
        }
        for constant in class.constants.iter().filter(|_| is_static) {
            offer(ItemKind::Constant, constant.clone(), String::new());
        }
    }
    found.into_values().collect()
}

fn globals(typed: &str, namespace: &Namespace, symbols: &Symbols) -> Vec<Completion> {
    let is_qualified = typed.contains('\\');
    let start = match class_name(namespace, &as_name(typed.as_bytes())) {
        Some(full) if is_qualified => full,
        _ => typed.into(),
    };
    let matches = |name: &str| {
        let compared = if is_qualified { name } else { split_name(name).1 };
        compared.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(&start)) && !name.contains('@')
    };
    let mut names: Vec<_> = (symbols.function_names().map(|name| (name, ItemKind::Function)))
        .chain(symbols.class_names().map(|name| (name, ItemKind::Class)))
        .chain(symbols.constant_names().map(|name| (name, ItemKind::Constant)))
        .filter(|(name, _)| matches(name))
        .collect();
    names.sort_by_key(|(name, _)| (split_name(name).1.len(), *name));
    let offer = |(name, kind): (&str, ItemKind)| {
        let signature = symbols.function(name).filter(|_| kind == ItemKind::Function);
        let detail = signature.map_or_else(|| name.into(), parameters_and_result);
        if is_qualified {
            return Completion::new(kind, format!("{typed}{}", &name[start.len()..]), detail);
        }
        let insertion = shortest_spelling(name, kind, namespace);
        Completion { kind, label: split_name(name).1.into(), insertion, detail }
    };
    names.into_iter().take(MAX_NAMES).map(offer).collect()
}

fn shortest_spelling(name: &str, kind: ItemKind, namespace: &Namespace) -> String {
    let bare = split_name(name).1;
    let written = as_name(bare.as_bytes());
    let is_reached = if kind == ItemKind::Class {
        class_name(namespace, &written).is_some_and(|meant| meant.eq_ignore_ascii_case(name))
    } else {
        let meant = if kind == ItemKind::Function {
            namespace.function(&written)
        } else {
            namespace.constant(&written)
        };
        [meant.name.as_slice(), meant.last_resort()].contains(&name.as_bytes())
    };
    if is_reached { bare.into() } else { format!("\\{name}") }
}
