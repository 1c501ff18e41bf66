//! What each extension declares, read from PHP's source, since that is wanted before any is built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use crate::catalog;

/// The functions, classes and constants of each extension outside the core, in lower case.
pub type Symbols = BTreeMap<String, BTreeSet<String>>;

/// These are for work on PHP itself.
const NOT_EXTENSIONS: [&str; 3] = ["dl_test", "skeleton", "zend_test"];

pub(crate) fn read(source: &Path) -> Result<Symbols> {
    let mut symbols = Symbols::new();
    for folder in fs_err::read_dir(source.join("ext"))? {
        let folder = folder?;
        let name = folder.file_name().to_string_lossy().into_owned();
        if catalog::CORE.contains(&&*name) || NOT_EXTENSIONS.contains(&&*name) {
            continue;
        }
        for file in WalkDir::new(folder.path()) {
            let file = file?;
            if file.file_name().to_string_lossy().ends_with("_arginfo.h") {
                let header = fs_err::read_to_string(file.path())?;
                symbols.entry(name.clone()).or_default().extend(header.lines().filter_map(declared));
            }
        }
    }
    Ok(symbols)
}

/// The name that a line of a header, as PHP generates them from its stubs, declares.
fn declared(line: &str) -> Option<String> {
    let (macro_name, rest) = line.trim().split_once('(')?;
    let arguments: Vec<_> =
        rest.split([',', ')']).map(|argument| argument.trim().trim_matches('"')).collect();
    let name = match (macro_name, arguments.as_slice()) {
        ("ZEND_FUNCTION" | "ZEND_FALIAS" | "ZEND_DEP_FALIAS", [name, ..]) => name.to_string(),
        ("ZEND_RAW_FENTRY", [name, handler, ..]) if handler.starts_with("zif_") && name.contains('_') => {
            name.to_string()
        }
        ("INIT_CLASS_ENTRY", [_, name, ..]) => name.to_string(),
        ("INIT_NS_CLASS_ENTRY", [_, namespace, name, ..]) => format!("{namespace}\\{name}"),
        (_, [name, ..]) if macro_name.starts_with("REGISTER_") && macro_name.ends_with("_CONSTANT") => {
            name.to_string()
        }
        _ => return None,
    };
    Some(name.replace(r"\\", r"\").to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_classes_and_constants_are_found_but_not_methods() {
        let header = r#"
            ZEND_FUNCTION(gzopen);
            ZEND_METHOD(PDO, query);
            ZEND_FALIAS(gzclose, fclose, arginfo_gzclose)
            ZEND_RAW_FENTRY("posix_errno", zif_posix_get_last_error, arginfo_posix_errno, 0, NULL, NULL)
            ZEND_RAW_FENTRY("close", zif_mysqli_close, arginfo_class_mysqli_close, ZEND_ACC_PUBLIC, NULL, NULL)
            REGISTER_LONG_CONSTANT("ZLIB_FINISH", Z_FINISH, CONST_PERSISTENT);
            INIT_CLASS_ENTRY(ce, "PDOException", class_PDOException_methods);
            INIT_NS_CLASS_ENTRY(ce, "Dom", "Node", class_Dom_Node_methods);"#;
        let found: Vec<_> = header.lines().filter_map(declared).collect();
        assert_eq!(found, ["gzopen", "gzclose", "posix_errno", "zlib_finish", "pdoexception", r"dom\node"]);
    }
}
