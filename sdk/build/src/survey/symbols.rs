//! The extensions that a file is seen to use.

use std::collections::{HashMap, HashSet};

use php_aot_diagnostics::LineIndex;
use php_aot_syntax::ast::{Expression, ExpressionKind, File, Statement, StatementKind};
use php_aot_syntax::walk::{Visitor, walk_expression, walk_statement, walk_statements};
use php_aot_toolchain::Pack;
use serde::{Deserialize, Serialize};

use super::Survey;

/// In a file that calls one of these, a string may be the name of an extension.
const ASKING_BY_NAME: [&str; 4] =
    ["extension_loaded", "get_loaded_extensions", "phpversion", "reflectionextension"];

/// How addresses and connection strings start, and what opens them.
const SCHEMES: [(&str, &str); 5] = [
    ("compress.zlib://", "zlib"),
    ("https://", "openssl"),
    ("mysql:", "pdo_mysql"),
    ("ssl://", "openssl"),
    ("tls://", "openssl"),
];

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub function: String,
    pub extension: String,
    pub line: u32,
}

pub struct Symbols<'a> {
    /// The extension of each function, class and constant, by the first word of its name.
    owners: HashMap<&'a [u8], &'a str>,
    extensions: Vec<&'a str>,
}

impl<'a> Symbols<'a> {
    pub fn of(pack: &'a Pack) -> Self {
        // The last claim wins: a driver may add to the namespace of the extension that it needs.
        let owners = pack.unavailable.iter().chain(pack.extensions.iter().rev()).flat_map(|extension| {
            let words = extension.symbols.iter().filter_map(|symbol| symbol.split('\\').next());
            words.map(|word| (word.as_bytes(), extension.name.as_str()))
        });
        Self {
            owners: owners.collect(),
            extensions: pack.extensions.iter().map(|it| it.name.as_str()).collect(),
        }
    }

    /// Goes by words, since a name counts in a string too, as in `function_exists('mb_strlen')`.
    pub fn find(&self, text: &[u8], file: Option<&File>, survey: &mut Survey) {
        let mut code = php_aot_syntax::without_comments(text);
        code.make_ascii_lowercase();
        let words: HashSet<_> =
            code.split(|byte| !byte.is_ascii_alphanumeric() && !b"_$".contains(byte)).collect();
        let quoted: HashSet<_> = code.split(|byte| b"'\"".contains(byte)).collect();
        let asks_by_name = ASKING_BY_NAME.iter().any(|word| words.contains(word.as_bytes()));

        let by_symbol = words.iter().filter_map(|word| self.owners.get(word));
        let by_name = self.extensions.iter().filter(|name| asks_by_name && quoted.contains(name.as_bytes()));
        survey.extensions = by_symbol.chain(by_name).map(|&name| name.into()).collect();
        let schemes =
            SCHEMES.iter().filter(|(scheme, _)| quoted.iter().any(|it| it.starts_with(scheme.as_bytes())));
        survey.stream_extensions = schemes.map(|&(_, extension)| extension.into()).collect();

        if let Some(file) = file.filter(|_| !survey.extensions.is_empty()) {
            let is_guarded = asks_by_name || words.contains(&b"function_exists"[..]);
            let mut finder = CallFinder { symbols: self, lines: LineIndex::new(text), is_guarded, survey };
            walk_statements(&mut finder, &file.statements);
        }
    }
}

struct CallFinder<'a> {
    symbols: &'a Symbols<'a>,
    lines: LineIndex,
    is_guarded: bool,
    survey: &'a mut Survey,
}

impl CallFinder<'_> {
    /// The name in lower case, and its extension.
    fn look_up(&self, name: &[u8]) -> Option<(String, String)> {
        let name = name.to_ascii_lowercase();
        let extension = *self.symbols.owners.get(name.as_slice())?;
        Some((String::from_utf8(name).ok()?, extension.into()))
    }
}

impl<'a> Visitor<'a> for CallFinder<'_> {
    fn statement(&mut self, statement: &'a Statement) {
        if let StatementKind::Function(function) = &statement.kind
            && let Some((name, _)) = function.name.as_ref().and_then(|name| self.look_up(&name.text))
        {
            self.survey.polyfills.insert(name);
        }
        walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'a Expression) {
        if let ExpressionKind::Call { name, .. } = &expression.kind
            && let Some((function, extension)) = self.look_up(&name.text).filter(|_| !self.is_guarded)
        {
            self.survey.unguarded_calls.push(Call {
                function,
                extension,
                line: self.lines.line(name.span.start),
            });
        }
        walk_expression(self, expression);
    }
}
