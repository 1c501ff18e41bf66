<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

leaks([
    'concatenation' => fn ($s) => "$s-$s" . $s . 1.5,
    'appending' => fn ($s) => $s .= $s,
    'string offsets' => fn ($s) => [$s[0] = $s, $s[9], $s[$s]],
    'increment' => fn ($s) => [$s++, ++$s],
    'casts' => fn ($s) => [(array) $s, (object) [$s], (int) $s, (string) [$s], (bool) "$s$s"],
    'failed arithmetic' => fn ($s) => [$s] * "$s$s",
    'comparison' => fn ($s) => [$s] == ["$s$s"] || "a$s" < "b$s",
    'array literals' => fn ($s) => [$s => [$s], $s => 1, ...[$s], [$s] => $s],
    'nested writes' => fn ($s) => [$a[$s][] = $s, $a["$s$s"] .= $s, $a["x$s"] ??= $s],
    'destructuring' => fn ($s) => [[$a, [$b]] = [$s, [$s]], ["k$s" => $c] = [$s]],
    'references' => fn ($s) => [$a = [&$s], $b = &$a[0], $a[] = &$a],
    'conditionals' => fn ($s) => [("$s$s" ?: 1) ?? 2, isset([$s][0][0]), empty([$s]), @$none[$s]],
    'match' => fn ($s) => match ("$s$s") {
        "a$s" => 1,
    },
    'variable variables' => fn ($s) => [${"v$s"} = $s, compact('s'), extract([$s => $s])],
    'eval' => fn ($s) => eval('return $s . 1;'),
]);
