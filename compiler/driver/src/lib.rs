//! One PHP file to its C++ and its skeleton. So far this is the interface alone, and refuses every file.

use php_aot_diagnostics::Diagnostic;

#[derive(Default, serde::Deserialize)]
pub struct Platform {
    pub version_id: u32,
}

pub struct Options {
    pub emit_ir: bool,
}

pub struct Unit {
    pub symbol: String,
    pub cpp: String,
    pub skeleton: Vec<u8>,
    pub functions: Vec<FunctionReport>,
    pub ir: Option<String>,
}

pub struct FunctionReport {
    pub name: String,
    pub line: u32,
    pub end_line: u32,
    pub bytecode_reason: Option<String>,
}

pub fn compile(_path: &str, source: &[u8], _: &Platform, _: &Options) -> Result<Unit, Vec<Diagnostic>> {
    php_aot_syntax::parse(source)?;
    Err(vec![Diagnostic::error("there is no code generator yet")])
}
