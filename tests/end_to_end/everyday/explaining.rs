use crate::support::{Expect, Folder};

const PROGRAM: &str = r#"<?php
namespace App;

function sum(array $numbers, int $count): int
{
    $total = 0;
    for ($i = 0; $i < $count; $i++) {
        $total += $numbers[$i];
    }
    return $total;
}
class Cart { function size($items) { return strlen($items) . '"\\'; } }
class Box { function size() { return 1; } }
echo sum([1, 2], 2);
"#;

#[test]
fn a_function_is_shown_with_its_types_guards_slow_paths_and_cpp() {
    let folder = Folder::with(&[("main.php", &PROGRAM.replace('\n', "\r\n"))]);
    let text = folder.tool("explain sum main.php").succeeds().stdout;
    let (optimistic, general) = text.split_once("General version").unwrap();
    for expected in
        ["App\\sum at main.php:4", "$total    int (unboxed)", "line 8: $numbers[$i] exists and is int"]
    {
        assert!(optimistic.contains(expected), "{expected}: {text}");
    }
    for expected in
        ["line 8: $total + $numbers[$i]: the operands are ", "    8 | $total += $numbers[$i];\n      | "]
    {
        assert!(general.contains(expected), "{expected}: {text}");
    }
    let text = folder.tool("explain cart::size main.php").succeeds().stdout;
    assert!(text.contains("line 12: strlen(): $items is mixed, and only string"), "{text}");
}

#[test]
fn a_recursive_function_is_shown_with_its_base_cases_first() {
    let program = "<?php function down(int $n) { if ($n < 1) return; echo $n; down($n - 1); } down(3);";
    let text = Folder::with(&[("main.php", program)]).tool("explain down main.php").succeeds().stdout;
    let (base_cases, _) = text.split_once("Optimistic version").unwrap();
    assert!(base_cases.contains("Base cases") && base_cases.contains("int (unboxed)"), "{text}");
}

#[test]
fn the_graph_has_the_loop_and_keeps_strings_as_text() {
    let folder = Folder::with(&[("main.php", PROGRAM)]);
    let graph = folder.tool("explain sum main.php --emit dot").succeeds().stdout;
    assert!(graph.starts_with("digraph \"App\\\\sum\" {") && graph.contains("[label=\"yes\"]"), "{graph}");
    let graph = folder.tool("explain Cart::size main.php --emit dot").succeeds().stdout;
    assert!(graph.contains(r#"\"\\\"\\\\\""#), "{graph}");
}

#[test]
fn a_wrong_or_ambiguous_name_is_refused_with_the_right_ones() {
    let folder = Folder::with(&[("main.php", PROGRAM)]);
    folder
        .tool("explain Cart::siez main.php")
        .fails_with(&["no function `Cart::siez`", "did you mean `Cart::size`?"]);
    folder.tool("explain size main.php").fails_with(&["App\\Cart::size, App\\Box::size"]);
}

#[test]
fn inline_lifts_the_limit_on_a_functions_size() {
    let steps = "$x = ($x ^ 5) & 1023; ".repeat(60);
    let source =
        |mark| format!("<?php {mark} function long(int $x): int {{ {steps} return $x; }} echo long(1);");
    let inlined = "[[gnu::always_inline]] static inline Value shortcut_f1_long";
    for (mark, is_inlined) in [("", false), ("#[PhpAot\\Inline]", true), ("/** @aot-inline */", true)] {
        let folder = Folder::with(&[("a.php", &source(mark))]);
        assert_eq!(folder.tool("run --release --emit cpp a.php").succeeds().stdout, "1");
        assert_eq!(folder.read("target/release/emit/cpp/a.php.cpp").contains(inlined), is_inlined, "{mark}");
    }
}
