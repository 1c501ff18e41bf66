use super::{Expect, Folder};

const CART: &str = "<?php
namespace App;
class Café {
    function total(array $prices) {
        $sum = array_sum($prices) + count($prices) * strlen(implode($prices));
        return usleep($sum);
    }
}
(new Café())->total([1, 2]);
";

#[test]
fn gdb_shows_php_names_and_lines() {
    let folder = Folder::with(&[
        ("src/main.php", CART),
        ("php-aot.toml", "repositories = [{'packagist.org' = false}]\nprofile.release.debug = true"),
    ]);
    for flags in ["", " --release"] {
        folder.tool(&format!("build -o .app{flags}")).succeeds();
        let commands =
            ["set breakpoint pending on", "break usleep", "run", "backtrace"].map(|it| format!("-ex={it}"));
        let shown = folder
            .program("/usr/bin/gdb")
            .args(["-nx", "-batch", "-iex=set debuginfod enabled off"])
            .args(commands)
            .arg(".app")
            .succeeds()
            .stdout;
        let has_frame = |name, place| shown.lines().any(|line| line.contains(name) && line.ends_with(place));
        assert!(
            has_frame("App::Café::total", "src/main.php:6") && has_frame("src::main_php", "src/main.php:9"),
            "{shown}"
        );
    }
}
