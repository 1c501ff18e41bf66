//! The files that a file is seen to include. Guessing too many costs only build time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use php_aot_syntax::ast::{
    Arguments, BinaryOperator, Expression, ExpressionKind, File, IncludeKind, MagicConstant,
};
use php_aot_syntax::walk::{Visitor, walk_expression, walk_statements};

/// The paths are absolute, and not all of them exist.
pub fn includes(path: &Path, file: &File, entry_folder: &Path) -> BTreeSet<PathBuf> {
    let Some(path) = path.to_str() else { return BTreeSet::new() };
    let mut finder =
        IncludeFinder { path, included: Vec::new(), mentioned: Vec::new(), has_computed_include: false };
    walk_statements(&mut finder, &file.statements);
    if finder.has_computed_include {
        finder.included.append(&mut finder.mentioned);
    }
    let folders = [Path::new(parent(path)), entry_folder];
    finder.included.iter().flat_map(|name| folders.map(|folder| folder.join(name))).collect()
}

struct IncludeFinder<'a> {
    path: &'a str,
    included: Vec<String>,
    /// Paths of PHP files, any of which may be what a computed `include` is given.
    mentioned: Vec<String>,
    has_computed_include: bool,
}

impl<'a> Visitor<'a> for IncludeFinder<'_> {
    fn expression(&mut self, expression: &'a Expression) {
        match &expression.kind {
            ExpressionKind::Include(kind, path) if *kind != IncludeKind::Eval => match self.evaluate(path) {
                Some(path) => self.included.push(path),
                None => self.has_computed_include = true,
            },
            ExpressionKind::Binary(BinaryOperator::Concat, _, last) if names_php_file(last) => {
                self.mentioned.extend(self.evaluate(expression));
            }
            // The end of `$root . '/setup.php'` is tried from the folders that `$root` tends to be.
            ExpressionKind::String(_) if names_php_file(expression) => {
                self.mentioned
                    .extend(self.evaluate(expression).map(|path| path.trim_start_matches('/').into()));
            }
            _ => {}
        }
        walk_expression(self, expression);
    }
}

impl IncludeFinder<'_> {
    fn evaluate(&self, expression: &Expression) -> Option<String> {
        match &expression.kind {
            ExpressionKind::String(text) => String::from_utf8(text.clone()).ok(),
            ExpressionKind::Magic(MagicConstant::File) => Some(self.path.into()),
            ExpressionKind::Magic(MagicConstant::Directory) => Some(parent(self.path).into()),
            ExpressionKind::Constant(name) if name.text == b"DIRECTORY_SEPARATOR" => Some("/".into()),
            ExpressionKind::Binary(BinaryOperator::Concat, left, right) => {
                let right = self.evaluate(right)?;
                Some(self.evaluate(left)? + &right)
            }
            ExpressionKind::Call { name, arguments: Arguments::List(arguments) } => {
                let levels = match (
                    name.text.to_ascii_lowercase().as_slice(),
                    arguments.get(1).map(|it| &it.value.kind),
                ) {
                    (b"realpath", None) => 0,
                    (b"dirname", None) => 1,
                    (b"dirname", Some(&ExpressionKind::Int(levels @ 1..100))) => levels,
                    _ => return None,
                };
                let path = self.evaluate(&arguments.first()?.value)?;
                Some((0..levels).fold(path.as_str(), |path, _| parent(path)).into())
            }
            _ => None,
        }
    }
}

fn names_php_file(expression: &Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::String(text) if text.ends_with(b".php") || text.ends_with(b".inc"))
}

fn parent(path: &str) -> &str {
    path.trim_end_matches('/').rsplit_once('/').map_or(".", |(parent, _)| parent)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(code: &str) -> Vec<String> {
        let file = php_aot_syntax::parse(format!("<?php {code}").as_bytes()).unwrap();
        let found = includes(Path::new("/p/lib/a.php"), &file, Path::new("/p"));
        found.iter().map(|path| path.display().to_string()).collect()
    }

    #[test]
    fn constant_paths_are_worked_out() {
        assert_eq!(seen("function f() { require __DIR__ . '/b.tpl'; }"), ["/p/lib/b.tpl"]);
        assert_eq!(seen("include dirname(__FILE__, 2) . DIRECTORY_SEPARATOR . 'c.php';"), ["/p/c.php"]);
        assert_eq!(seen("include 'd.inc';"), ["/p/d.inc", "/p/lib/d.inc"]);
    }

    #[test]
    fn a_path_that_is_only_mentioned_counts_beside_a_computed_include() {
        assert!(seen("unlink(__DIR__ . '/b.php');").is_empty());
        assert!(seen("foreach ([__DIR__ . '/b.php'] as $f) require $f;").contains(&"/p/lib/b.php".into()));
        assert!(seen("require ROOT . '/boot/b.php';").contains(&"/p/boot/b.php".into()));
    }
}
