//! The source that makes a library of exports: its C functions, their header, and the C++ wrappers.

mod c_header;
mod definitions;
mod names;
mod wrappers;

use std::collections::HashSet;

use php_aot_diagnostics::{Diagnostic, Span};

use crate::export::Passed;
use crate::{Export, ExportedClass, Interface, Kind, Role};
pub use names::identifier_from;

pub struct ExportingFile<'a> {
    /// As the program knows it.
    pub path: &'a [u8],
    pub interface: &'a Interface,
}

pub struct Library<'a> {
    /// An identifier, which starts every name in C.
    name: &'a str,
    files: &'a [ExportingFile<'a>],
}

/// One C function that calls PHP.
struct Entry<'a> {
    file: usize,
    class: Option<&'a ExportedClass>,
    export: &'a Export,
}

/// A C function's parameters for one value, each as its type and the end of its name.
type Parts = Vec<(String, &'static str)>;

impl<'a> Library<'a> {
    /// A problem comes with the index of its file.
    pub fn new(name: &'a str, files: &'a [ExportingFile<'a>]) -> Result<Self, (usize, Diagnostic)> {
        let library = Self { name, files };
        library.check_classes()?;
        library.check_names()?;
        Ok(library)
    }

    pub fn is_empty(&self) -> bool {
        self.classes().next().is_none() && self.entries().next().is_none()
    }

    /// All that the library has to show.
    pub fn symbols(&self) -> Vec<String> {
        let own = [self.symbol("start"), self.symbol("stop"), "php_aot_free".into()].into_iter();
        let releases = self.classes().map(|(_, class)| self.release_symbol(class));
        own.chain(releases).chain(self.entries().map(|entry| self.entry_symbol(&entry))).collect()
    }

    fn classes(&self) -> impl Iterator<Item = (usize, &'a ExportedClass)> {
        self.files
            .iter()
            .enumerate()
            .flat_map(|(index, file)| file.interface.classes.iter().map(move |it| (index, it)))
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        let functions = self.files.iter().enumerate().flat_map(|(file, it)| {
            it.interface.functions.iter().map(move |export| Entry { file, class: None, export })
        });
        functions.chain(self.classes().flat_map(|(file, class)| {
            class.methods.iter().map(move |export| Entry { file, class: Some(class), export })
        }))
    }

    fn class(&self, php_name: &[u8]) -> Option<&'a ExportedClass> {
        self.classes().map(|(_, class)| class).find(|class| class.php_name.eq_ignore_ascii_case(php_name))
    }

    fn check_classes(&self) -> Result<(), (usize, Diagnostic)> {
        for Entry { file, export, .. } in self.entries() {
            for Passed { declared, .. } in export.parameters.iter().map(|(_, it)| it).chain(&export.result) {
                if let Kind::Object(class) = &declared.kind
                    && self.class(class).is_none()
                {
                    let message = format!("the class `{}` is not exported", String::from_utf8_lossy(class));
                    return Err((
                        file,
                        Diagnostic::error(message)
                            .at(declared.span)
                            .with_help("mark it with `#[PhpAot\\Export]`"),
                    ));
                }
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<(), (usize, Diagnostic)> {
        let mut taken = HashSet::from(["start", "stop", "Runtime"].map(|it| self.symbol(it)));
        let mut claim = |file, span: Span, symbol: String| {
            let problem =
                Diagnostic::error(format!("the library already has something called `{symbol}`")).at(span);
            taken
                .insert(symbol)
                .then_some(())
                .ok_or((file, problem.with_help("give it another name: `#[PhpAot\\Export('other')]`")))
        };
        for (file, class) in self.classes() {
            claim(file, class.span, self.symbol(&class.name))?;
            claim(file, class.span, self.release_symbol(class))?;
        }
        self.entries().try_for_each(|entry| claim(entry.file, entry.export.span, self.entry_symbol(&entry)))
    }

    fn symbol(&self, name: &str) -> String {
        format!("{}_{name}", self.name)
    }

    fn release_symbol(&self, class: &ExportedClass) -> String {
        self.symbol(&format!("{}_free", class.name))
    }

    fn entry_symbol(&self, entry: &Entry) -> String {
        let class = entry.class.map(|class| format!("{}_", class.name)).unwrap_or_default();
        self.symbol(&(class + &entry.export.name))
    }

    /// That of a single value, or of a list's elements.
    fn c_type(&self, passed: &Passed) -> String {
        match passed.element.as_ref().unwrap_or(&passed.declared.kind) {
            Kind::Int => "int64_t".into(),
            Kind::Float => "double".into(),
            Kind::Bool => "bool".into(),
            Kind::String => "php_aot_string".into(),
            Kind::Object(class) => self.symbol(&self.class(class).expect("it has been checked").name),
            Kind::List | Kind::Callable => unreachable!("an export has neither"),
        }
    }

    fn argument_parts(&self, passed: &Passed) -> Parts {
        let ty = self.c_type(passed);
        match passed.declared.kind {
            Kind::String => vec![("const char *".into(), ""), ("size_t ".into(), "_size")],
            Kind::List => vec![(format!("const {ty} *"), ""), ("size_t ".into(), "_count")],
            Kind::Object(_) => vec![(format!("{ty} *"), "")],
            _ if passed.declared.is_nullable => vec![(format!("const {ty} *"), "")],
            _ => vec![(format!("{ty} "), "")],
        }
    }

    fn result_parts(&self, passed: &Passed) -> Parts {
        let ty = self.c_type(passed);
        match passed.declared.kind {
            Kind::List => vec![(format!("{ty} **"), ""), ("size_t *".into(), "_count")],
            Kind::Object(_) => vec![(format!("{ty} **"), "")],
            Kind::Int | Kind::Float | Kind::Bool if passed.declared.is_nullable => {
                vec![(format!("{ty} *"), ""), ("bool *".into(), "_is_set")]
            }
            _ => vec![(format!("{ty} *"), "")],
        }
    }

    /// `names` are those of the arguments.
    fn prototype(&self, entry: &Entry, names: &[String]) -> String {
        let Entry { class, export, .. } = entry;
        let own = class.map(|class| self.symbol(&class.name)).unwrap_or_default();
        let spell = |name: &str, parts: Parts| {
            Vec::from_iter(parts.into_iter().map(|(ty, end)| format!("{ty}{name}{end}")))
        };
        let mut parameters = Vec::from_iter((export.role == Role::Method).then(|| format!("{own} *self")));
        for (name, (_, passed)) in names.iter().zip(&export.parameters) {
            parameters.extend(spell(name, self.argument_parts(passed)));
        }
        parameters.extend(export.result.iter().flat_map(|result| spell("result", self.result_parts(result))));
        parameters.extend((export.role == Role::Constructor).then(|| format!("{own} **result")));
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        format!("php_aot_error *{}({parameters})", self.entry_symbol(entry))
    }
}
