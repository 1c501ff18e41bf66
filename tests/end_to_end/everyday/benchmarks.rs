use crate::support::{Expect, Folder};

#[test]
fn ratios_are_printed_only_for_results_that_agree() {
    let folder = Folder::with(&[
        ("php-aot.toml", ""),
        ("benches/sum.php", "<?php echo array_sum(range(1, 1000));"),
        ("benches/differs.php", "<?php echo basename(readlink('/proc/self/exe'));"),
    ]);
    let stdout = folder.tool("bench sum --runs 2").succeeds().stdout;
    let lines: Vec<_> = stdout.lines().collect();
    assert!(lines[0] == "sum" && lines[1].starts_with("  native "), "{stdout}");
    assert!(lines[2].starts_with("  php ") && lines[2].contains(" times as long ("), "{stdout}");
    folder
        .tool("bench differs")
        .fails_with(&["the benchmark differs failed", "printed \"differs\" where php"]);
    folder.tool("bench absent").fails_with(&["no benchmark has `absent`"]);
}
