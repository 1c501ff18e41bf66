use php_aot_syntax::ast::{ExpressionKind, StatementKind};
use php_aot_syntax::{MAX_CHAIN, MAX_NESTING, STACK_SIZE, has_short_open_tag, parse};

/// The tree as text, without its positions.
fn shape(source: &str) -> String {
    let tree =
        format!("{:?}", parse(source.as_bytes()).unwrap_or_else(|errors| panic!("{source}: {errors:?}")));
    tree.split("Span {").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)).collect()
}

fn assert_same(pairs: &[(&str, &str)]) {
    for (written, plain) in pairs {
        assert_eq!(shape(&format!("<?php {written};")), shape(&format!("<?php {plain};")), "{written}");
    }
}

fn value(source: &[u8]) -> ExpressionKind {
    match parse(&[b"<?php ", source, b";"].concat()).unwrap().statements.remove(0).kind {
        StatementKind::Expression(expression) => expression.kind,
        other => panic!("{other:?}"),
    }
}

#[test]
fn operators_nest_as_in_php() {
    assert_same(&[
        ("print $a and $b", "(print $a) && $b"),
        ("yield $a or $b", "(yield $a) || $b"),
        ("yield from $a xor $b", "(yield from $a) xor $b"),
        ("yield $k => $a ?? $b and $c", "(yield $k => ($a ?? $b)) && $c"),
        ("yield * 2", "(yield) * 2"),
        ("-$a instanceof B", "(-$a) instanceof B"),
        ("!$a instanceof B", "!($a instanceof B)"),
        ("(int) $a ** 2", "(int) ($a ** 2)"),
        ("-2 ** -$a ** 2 * 3", "(-(2 ** (-($a ** 2)))) * 3"),
        ("clone $a = $b", "clone ($a = $b)"),
        ("!$a = $b && $c", "!($a = ($b && $c))"),
        ("$a && $b = $c or $d", "($a && ($b = $c)) || $d"),
        ("$a ?? $b ?? $c", "$a ?? ($b ?? $c)"),
        ("$a ?: $b ?: $c", "($a ?: $b) ?: $c"),
        ("$a ? $b : $c = $d", "$a ? $b : ($c = $d)"),
        ("$a . $b + $c << $d", "$a . (($b + $c) << $d)"),
        ("$x + $a = &$b * 2", "$x + (($a = &$b) * 2)"),
        ("$a - $b - $c", "($a - $b) - $c"),
        ("$a ?? throw $b or $c", "$a ?? (throw ($b || $c))"),
        ("new $a->b['c']($d)", "new ($a->b['c'])($d)"),
        ("$a instanceof $b->c && $d", "($a instanceof ($b->c)) && $d"),
    ]);
}

#[test]
fn variables_in_strings() {
    assert_same(&[
        (
            r#""$a[b] $a[1] $a[-1] $a[01] $a[-0] $a[$i]""#,
            r#""{$a['b']} {$a[1]} $a[-1] {$a['01']} {$a['-0']} {$a[$i]}""#,
        ),
        (r#""$a[true]$a[0x1]$a[0][1]""#, r#""{$a['true']}{$a['0x1']}{$a[0]}[1]""#),
        (r#""${a} ${a['k']} ${$b} ${class}""#, r#""{$a} {$a['k']} {$$b} {$class}""#),
        (r#""$a->b->c $a?->b() $a->""#, r#""{$a->b}->c {$a?->b}() {$a}->""#),
        ("<<<A\n    x\\t\"\\\"\n     $a  b\n\n    A", r#""x\t\"\\\"\n $a  b\n""#),
        ("<<<'A'\r\n\t\\n$a\r\n\tA", r"'\n$a'"),
        ("<<<A\nA", "''"),
    ]);
}

#[test]
fn literals() {
    assert_eq!(value(b"0o17"), ExpressionKind::Int(15));
    assert_eq!(value(b"0_17"), ExpressionKind::Int(15));
    assert_eq!(value(b"0x7FFF_FFFF_FFFF_FFFF"), ExpressionKind::Int(i64::MAX));
    assert_eq!(value(b"9223372036854775808"), ExpressionKind::Float(9223372036854775808.0));
    assert_eq!(value(b"0xFFFFFFFFFFFFFFFFF"), ExpressionKind::Float(2f64.powi(68)));
    assert_eq!(value(b"1_0.e1"), ExpressionKind::Float(100.0));
    assert_eq!(value(b"b'caf\xe9\\'\\n'"), ExpressionKind::String(b"caf\xe9'\\n".to_vec()));
    let escapes = br#""\x4g\400\u{e9}\u{D800}\u\q\e\$""#;
    assert_eq!(value(escapes), ExpressionKind::String(b"\x04g\0\xc3\xa9\xed\xa0\x80\\u\\q\x1b$".to_vec()));
}

#[test]
fn text_outside_the_tags() {
    assert_eq!(
        shape("#!/bin/php\na<?= 1 ?>\r\n\nb<?php ?>\n"),
        shape("<?php echo 'a'; echo 1; echo \"\\nb\";")
    );
    assert_eq!(shape("<?xml"), shape("<?php echo '<?xml';"));
    assert!(has_short_open_tag(b"<?xml"));
    assert!(!has_short_open_tag(b"<?php echo '<?xml';"));
}

#[test]
fn halt_compiler_ends_the_file() {
    let statements = parse(b"<?php namespace A; __halt_compiler() ?>\n{ <?php").unwrap().statements;
    assert_eq!(statements.len(), 2);
    assert_eq!(statements[1].kind, StatementKind::HaltCompiler { data_offset: 40 });
}

#[test]
fn long_chains_parse_and_the_limits_are_errors() {
    let check = || {
        let first_error =
            |code: String| parse(format!("<?php {code};").as_bytes()).err().map(|it| it[0].message.clone());
        assert_eq!(first_error(format!("$a{}", " . $a".repeat(20_000))), None);
        assert_eq!(first_error(format!("$a{}", "->b()".repeat(20_000))), None);
        assert!(
            first_error(format!("$a{}", " . $a".repeat(MAX_CHAIN))).unwrap().contains("chains more than")
        );
        assert!(first_error(format!("$a{}", "[0]".repeat(MAX_CHAIN))).unwrap().contains("chains more than"));
        assert!(first_error("[".repeat(MAX_NESTING + 1)).unwrap().contains("nested more than"));
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(check).unwrap().join().unwrap();
}
