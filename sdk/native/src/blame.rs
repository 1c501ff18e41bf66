//! Turns the complaints of compilers and linkers into errors at stubs.

use std::path::Path;

use php_aot_diagnostics::Diagnostic;
use php_aot_support::SourceProblem;

use crate::Package;
use crate::package::Declaration;

impl Declaration<'_> {
    pub(crate) fn problem(&self, message: String, help: impl Into<String>) -> SourceProblem {
        self.file.problem(Diagnostic::error(message).at(self.span).with_help(help))
    }

    pub(crate) fn disagrees(&self, help: impl Into<String>) -> SourceProblem {
        self.problem(format!("this does not agree with the native `{}`", self.target), help)
    }
}

/// From what the C++ compiler has said of the adapters.
pub(crate) fn disagreement(package: &Package, said: &str) -> Option<SourceProblem> {
    let declarations = package.declarations();
    let is_at =
        |line: &str, it: &Declaration| line.starts_with(&format!("{}:{}:", it.place.file, it.place.line));
    let declaration = said.lines().find_map(|line| declarations.iter().find(|it| is_at(line, it)))?;
    let reason = said.lines().find_map(|line| line.split_once("error: "))?.1;
    let signature = said.split_once("php_aot::NativeSignature<").and_then(|(_, rest)| rest.split_once(">'"));
    let names = [Some(declaration.target), declaration.free];
    let is_unknown =
        ["has not been declared", "is not a member of", "was not declared", "template argument 1 is invalid"]
            .iter()
            .any(|it| reason.contains(it));
    Some(match signature {
        Some((signature, _)) => {
            declaration.disagrees(format!("its signature is `{}`", as_people_write(signature)))
        }
        None if is_unknown => {
            let name = names
                .into_iter()
                .flatten()
                .rfind(|name| reason.contains(&format!("{name}'")))
                .unwrap_or(declaration.target);
            declaration.problem(
                format!("no native header declares `{name}`"),
                "list its header in `headers`, or its crate in `crates`, under [native]",
            )
        }
        None if reason.contains("unable to deduce 'auto'") => declaration
            .disagrees("it is overloaded or a template; declare a function that calls the one you mean"),
        None => declaration.disagrees(reason.trim_start_matches("static assertion failed: ")),
    })
}

fn as_people_write(types: &str) -> String {
    let spellings =
        [("__cxx11::", ""), ("basic_string<char>", "string"), ("basic_string_view<char>", "string_view")];
    spellings.iter().fold(types.trim().into(), |text, (compilers, usual)| text.replace(compilers, usual))
}

/// From what the compiler has said of a source with a header after it.
pub(crate) fn conflict(package: &Package, source: &Path, said: &str) -> Option<SourceProblem> {
    let mut conflicts = said.lines().filter_map(|line| line.split_once("error: conflicting "));
    let declarations = package.declarations();
    conflicts.find_map(|(_, rest)| {
        let declaration = declarations.iter().find(|it| mentions(rest, it.target.as_str()))?;
        Some(
            declaration
                .disagrees(format!("{} defines it otherwise than its header declares it", source.display())),
        )
    })
}

fn mentions(text: &str, name: &str) -> bool {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !"_:".contains(it)).any(|word| word == name)
}

/// Explains a failed link by a stub whose function is missing, if there is one.
pub fn blame_link(packages: &[Package], error: anyhow::Error) -> anyhow::Error {
    let said = error.to_string();
    let declarations: Vec<_> = packages.iter().flat_map(Package::declarations).collect();
    let mut missing = said
        .lines()
        .filter_map(|line| Some(line.split_once("undefined reference to ")?.1.trim_matches(['`', '\''])));
    let problem = missing.find_map(|symbol| {
        let name = symbol.split(['(', '[']).next()?;
        let declaration = declarations.iter().find(|it| it.target.as_str() == name || it.free.is_some_and(|it| it.as_str() == name))?;
        let help = "a header declares it so; check that its definition agrees, and is in `sources` or `libraries` under [native]";
        Some(declaration.problem(format!("no native code defines `{symbol}`"), help))
    });
    problem.map_or(error, Into::into)
}
