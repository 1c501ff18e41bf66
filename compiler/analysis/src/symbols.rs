//! All that a program declares, by name.

use foldhash::{HashMap, HashSet, HashSetExt};

use crate::declarations::{Class, Declarations, Kind, Signature};
use crate::{bare_name, split_name};

/// The keys are in lower case, but for those of constants and globals.
#[derive(Default)]
pub struct Symbols<'a> {
    functions: HashMap<String, Vec<&'a Signature>>,
    classes: HashMap<String, Vec<&'a Class>>,
    constants: HashSet<&'a str>,
    children: HashMap<String, Vec<&'a Class>>,
    namespaces: HashSet<String>,
    method_names: HashSet<String>,
    /// The bare names of the functions and methods that have a reference parameter.
    take_references: HashSet<String>,
    vague_names: HashSet<&'a str>,
    globals: HashSet<&'a str>,
    pub(crate) defines_any_constant: bool,
}

impl<'a> Symbols<'a> {
    /// PHP's own declarations come first.
    pub fn new(files: impl IntoIterator<Item = &'a Declarations>) -> Self {
        let mut symbols = Self::default();
        files.into_iter().for_each(|file| symbols.add(file));
        symbols
    }

    fn add(&mut self, file: &'a Declarations) {
        for function in &file.functions {
            self.functions.entry(function.name.to_ascii_lowercase()).or_default().push(function);
        }
        for class in &file.classes {
            self.classes.entry(class.name.to_ascii_lowercase()).or_default().push(class);
            self.namespaces.insert(split_name(&class.name).0.to_ascii_lowercase());
            self.method_names.extend(class.method_names().map(str::to_ascii_lowercase));
            class
                .bases()
                .for_each(|base| self.children.entry(base.to_ascii_lowercase()).or_default().push(class));
        }
        let callees = file.functions.iter().chain(file.classes.iter().flat_map(|class| &class.methods));
        let with_references = callees.filter(|callee| callee.parameters.iter().any(|it| it.by_reference));
        self.take_references.extend(with_references.map(|callee| bare_name(&callee.name)));
        self.constants.extend(file.constants.iter().map(String::as_str));
        self.vague_names.extend(file.vague_names.iter().map(String::as_str));
        self.globals.extend(file.globals.iter().map(String::as_str));
        self.defines_any_constant |= file.defines_any_constant;
    }

    pub(crate) fn has_function(&self, name: &str) -> bool {
        self.functions.contains_key(&name.to_ascii_lowercase())
    }

    pub(crate) fn has_class(&self, name: &str) -> bool {
        self.classes.contains_key(&name.to_ascii_lowercase())
    }

    pub(crate) fn has_constant(&self, name: &str) -> bool {
        let (namespace, bare) = split_name(name);
        let differs_in_namespace_case =
            |known: &&str| split_name(known).1 == bare && known.eq_ignore_ascii_case(name);
        self.constants.contains(name)
            || (!namespace.is_empty() && self.constants.iter().any(differs_in_namespace_case))
    }

    pub(crate) fn has_namespace(&self, name: &str) -> bool {
        self.namespaces.contains(&name.to_ascii_lowercase())
    }

    pub(crate) fn any_class_has_method(&self, name: &str) -> bool {
        self.method_names.contains(&name.to_ascii_lowercase())
    }

    pub(crate) fn may_take_reference(&self, callee: &str) -> bool {
        self.take_references.contains(&bare_name(callee))
    }

    pub(crate) fn is_vague(&self, name: &str) -> bool {
        self.vague_names.contains(bare_name(name).as_str())
    }

    pub(crate) fn is_global(&self, variable: &str) -> bool {
        self.globals.contains(variable)
    }

    /// `None` also if there are several to choose from. PHP's own wins over a polyfill.
    pub(crate) fn function(&self, name: &str) -> Option<&'a Signature> {
        let all = self.functions.get(&name.to_ascii_lowercase())?;
        (all.len() == 1 || all[0].is_builtin).then(|| all[0])
    }

    /// As [`Self::function`].
    pub(crate) fn class(&self, name: &str) -> Option<&'a Class> {
        let all = self.classes.get(&name.to_ascii_lowercase())?;
        (all.len() == 1 || all[0].is_builtin).then(|| all[0])
    }

    pub(crate) fn function_names(&self) -> impl Iterator<Item = &'a str> {
        self.functions.values().map(|all| all[0].name.as_str())
    }

    pub(crate) fn class_names(&self) -> impl Iterator<Item = &'a str> {
        self.classes.values().map(|all| all[0].name.as_str())
    }

    pub(crate) fn constant_names(&self) -> impl Iterator<Item = &'a str> {
        self.constants.iter().copied()
    }

    /// The class and all that it inherits from, in the order of look-up. `None` if one of them is not known.
    pub(crate) fn lineage(&self, class: &'a Class) -> Option<Vec<&'a Class>> {
        let lineage = self.known_lineage(class);
        lineage.iter().flat_map(|it| it.bases()).all(|base| self.class(base).is_some()).then_some(lineage)
    }

    /// As [`Self::lineage`], with as much of it as is known.
    pub(crate) fn known_lineage(&self, class: &'a Class) -> Vec<&'a Class> {
        let (mut lineage, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![class]);
        while let Some(class) = pending.pop() {
            if seen.insert(std::ptr::from_ref(class)) {
                lineage.push(class);
                pending.extend(class.bases().rev().filter_map(|base| self.class(base)));
            }
        }
        lineage
    }

    /// The known classes that inherit from it.
    pub(crate) fn descendants(&self, class: &'a Class) -> Vec<&'a Class> {
        let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![class]);
        while let Some(class) = pending.pop() {
            let children = self.children.get(&class.name.to_ascii_lowercase()).into_iter().flatten();
            let new = found.len();
            found.extend(children.copied().filter(|child| seen.insert(std::ptr::from_ref(*child))));
            pending.extend(&found[new..]);
        }
        found
    }

    /// The declaration that a call on this very class reaches, if that is plain.
    pub(crate) fn method(&self, class: &'a Class, name: &str) -> Option<&'a Signature> {
        let lineage = self.lineage(class)?;
        if lineage.iter().flat_map(|it| &it.trait_aliases).any(|alias| alias.eq_ignore_ascii_case(name)) {
            return None;
        }
        let mut declared = lineage.into_iter().filter_map(|owner| Some((owner, owner.method(name)?)));
        let (owner, method) = declared.next()?;
        let is_borrowed = matches!(owner.kind, Kind::Trait | Kind::Interface) && !std::ptr::eq(owner, class);
        (!is_borrowed || declared.next().is_none()).then_some(method)
    }
}
