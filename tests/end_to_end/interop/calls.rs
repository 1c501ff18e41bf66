use super::{copy_of, leak_rounds};
use crate::support::{Expect, Folder};

fn run_cases(flags: &str) -> Folder {
    let folder = copy_of("tests/interop/calls");
    folder.tool(&format!("build --deny-bytecode -o .calls {flags}")).succeeds();
    for language in ["c", "cpp", "rust"] {
        let ran = folder.program(".calls").arg(language).succeeds();
        assert_eq!(
            ran.stdout.replace(folder.root.to_str().unwrap(), "."),
            folder.read(&format!("cases/{language}.txt"))
        );
        assert_eq!(ran.stderr, "");
    }
    let ran = folder.program(".calls").arg("fatal").exits_with(255);
    assert_eq!(ran.stdout, "C++ unwinds\nshut down\n");
    assert!(ran.stderr.contains("Allowed memory size"), "{}", ran.stderr);
    folder
}

#[test]
fn each_type_passes_in_each_language() {
    run_cases("--release");
}

#[test]
fn many_calls_are_clean_and_leak_nothing() {
    let ran = run_cases("--sanitize").program(".calls").args(["many", &leak_rounds()]).succeeds();
    assert_eq!(ran.stdout, format!("{} caught\nno leak\n", leak_rounds()));
}
