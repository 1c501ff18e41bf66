//! Each file in `passes/` has PHP code, a line of dashes, and the IR of its functions after all passes.
//! One whose name starts with `fast-` has their fast versions too. `UPDATE_EXPECTED=1` rewrites that IR.

use std::fs;
use std::path::Path;

use php_aot_compiler::{Aim, Options, Platform, compile};

const SEPARATOR: &str = "-----\n";

fn platform() -> Platform {
    let builtin = serde_json::json!({"by_reference": [false], "variadic": false, "returns": ""});
    let names = ["explode", "function_exists", "in_array", "is_int", "strlen", "substr"];
    let functions: serde_json::Map<_, _> =
        names.into_iter().map(|name| (name.into(), builtin.clone())).collect();
    let platform = serde_json::json!({"version_id": 80200, "functions": functions});
    serde_json::from_value(platform).unwrap()
}

fn ir_of_functions(source: &str, speculate: bool) -> String {
    let aim = if speculate { Aim::Speed(None) } else { Aim::Size };
    let unit = compile(
        "test.php",
        source.as_bytes(),
        &platform(),
        &Options { emit_ir: true, aim, ..Options::default() },
    )
    .unwrap();
    unit.ir.unwrap().split_once("\n\n").expect("the file's own body comes first").1.trim_end().to_owned()
        + "\n"
}

#[test]
fn the_passes_give_the_expected_ir() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let (source, expected) = text.split_once(SEPARATOR).unwrap();
        let actual =
            ir_of_functions(source, path.file_name().unwrap().to_string_lossy().starts_with("fast-"));
        if std::env::var_os("UPDATE_EXPECTED").is_some() {
            fs::write(&path, [source, &actual].join(SEPARATOR)).unwrap();
        } else {
            assert!(actual == expected, "{} gives:\n{actual}", path.display());
        }
    }
}

#[test]
fn the_output_is_deterministic() {
    let source = include_bytes!("../../../tests/language/exceptions/finally.php");
    let outputs = [(); 2].map(|()| compile("a.php", source, &platform(), &Options::default()).unwrap());
    assert_eq!((&outputs[0].cpp, &outputs[0].skeleton), (&outputs[1].cpp, &outputs[1].skeleton));
}

#[test]
fn a_refused_body_keeps_its_text_and_so_do_its_closures() {
    let source =
        b"<?php function f() { try { return fn() => 7; } catch (self) {} } function g() { return 8; }";
    let unit = compile("a.php", source, &platform(), &Options::default()).unwrap();
    let is_native: Vec<_> = unit.functions.iter().map(|it| it.bytecode_reason.is_none()).collect();
    assert_eq!(is_native, [true, false, false, true]);
    let skeleton = String::from_utf8(unit.skeleton).unwrap();
    assert!(skeleton.contains("fn() => 7") && !skeleton.contains("return 8"), "{skeleton}");
}
