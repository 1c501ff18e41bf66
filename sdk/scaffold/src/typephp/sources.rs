//! Sorts the files that `sources` names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use php_aot_support::files;
use php_aot_syntax::ast::{Statement, StatementKind};
use walkdir::WalkDir;

/// All are paths from the project's folder.
#[derive(Default)]
pub struct Sources {
    pub class_paths: Vec<String>,
    pub function_files: Vec<String>,
    pub native: Vec<String>,
    pub excluded: Vec<String>,
}

fn matches(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    if folder.join(pattern).exists() {
        return Ok(vec![files::normalize(&folder.join(pattern))]);
    }
    Ok(glob::glob(&format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy())))?
        .collect::<Result<_, _>>()?)
}

impl Sources {
    pub fn find(
        folder: &Path,
        listed: &[String],
        ignored: Vec<String>,
        left: &mut Vec<String>,
    ) -> Result<Self> {
        let name = |path: &Path| {
            Some(files::relative(folder, path).to_string_lossy().into_owned())
                .filter(|it| !it.is_empty())
                .unwrap_or(".".into())
        };
        let (mut this, mut skipped, mut all) = (Self::default(), Vec::new(), BTreeSet::new());
        for pattern in ignored {
            let found = matches(folder, &pattern)?;
            left.extend(found.is_empty().then(|| format!("`ignore`: {pattern} is no file or folder")));
            skipped.extend(found);
        }
        this.excluded.extend(skipped.iter().map(|path| name(path)));
        for pattern in listed {
            let tops = matches(folder, pattern)?;
            ensure!(!tops.is_empty(), "`sources` names {pattern}, which does not exist");
            for top in tops {
                let is_wanted = |path: &Path| {
                    !skipped.iter().any(|it| path.starts_with(it))
                        && (path == top || !path.ends_with("vendor"))
                };
                let walk = WalkDir::new(&top)
                    .follow_links(true)
                    .into_iter()
                    .filter_entry(|entry| is_wanted(entry.path()));
                let below: Vec<_> = walk.map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
                this.class_paths
                    .extend(below.iter().any(|path| name(path).ends_with(".php")).then(|| name(&top)));
                all.extend(below.into_iter().filter(|path| path.is_file()));
            }
        }
        for path in all {
            this.sort(name(&path), &path, left)?;
        }
        Ok(this)
    }

    fn sort(&mut self, name: String, path: &Path, left: &mut Vec<String>) -> Result<()> {
        let extension = path.extension().unwrap_or_default();
        if name.ends_with(".stub.php") {
            left.push(format!("`sources`: {name} declares native functions; mark each with `#[PhpAot\\Native]`, and load the file"));
        } else if extension == "php" {
            let text = fs_err::read(path)?;
            // A build reports a file that cannot be read.
            let has_functions = php_aot_sources::with_deep_stack(|| {
                php_aot_syntax::parse(&text).is_ok_and(|it| declares_functions(&it.statements))
            })?;
            self.function_files.extend(has_functions.then_some(name));
        } else if ["c", "cc", "cpp", "cxx"].iter().any(|known| extension == *known) {
            match String::from_utf8_lossy(&fs_err::read(path)?).contains("phpx") {
                true => left.push(format!("`sources`: {name} uses PHPX; give its functions plain C++ types, and list it under [native]")),
                false => self.native.push(name),
            }
        }
        Ok(())
    }
}

fn declares_functions(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Namespace { body: Some(inner), .. } | StatementKind::Block(inner) => {
            declares_functions(inner)
        }
        kind => matches!(kind, StatementKind::Function(_) | StatementKind::Constants(_)),
    })
}
