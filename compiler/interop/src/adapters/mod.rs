//! The source of the adapters that stubs call. Each leaves the conversions, and the check of the signature, to generic
//! code that sees the native declaration: `interop/adapters.h` and `runtime-rust`.

pub mod cpp;
pub mod rust;

use crate::{Declared, HandleClass, Kind, NativeName, Stub};

/// Where a compiler's complaint is to be shown.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
}

pub struct Adapter<'a> {
    pub stub: &'a Stub,
    pub symbol: String,
    pub place: Place<'a>,
}

/// What is to be bound in one language. Each class that a stub names is among the handles.
#[derive(Default)]
pub struct Bindings<'a> {
    pub handles: Vec<(&'a HandleClass, Place<'a>)>,
    pub adapters: Vec<Adapter<'a>>,
}

impl Bindings<'_> {
    pub fn handle(&self, class: &[u8]) -> Option<&HandleClass> {
        self.handles.iter().map(|(handle, _)| *handle).find(|handle| handle.name.eq_ignore_ascii_case(class))
    }

    /// Both languages have the same markers for the kinds.
    fn marker(&self, declared: Option<&Declared>, native_type: impl Fn(&NativeName) -> String) -> String {
        let Some(declared) = declared else { return "Void".into() };
        let plain = match &declared.kind {
            Kind::Int => "Int".into(),
            Kind::Float => "Float".into(),
            Kind::Bool => "Bool".into(),
            Kind::String => "Text".into(),
            Kind::List => "List".into(),
            Kind::Callable => "Callable".into(),
            Kind::Object(class) => format!(
                "Object<{}>",
                native_type(&self.handle(class).expect("the caller has checked").target)
            ),
        };
        if declared.is_nullable { format!("Nullable<{plain}>") } else { plain }
    }
}
