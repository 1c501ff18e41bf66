<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

$patterns = [
    '/a/',
    '/(a)(b)?(c)?/',
    '/(x)?(b)/',
    '/(?<first>a)(?<second>x)?(b)?/',
    '/(?|(?<one>a)|(?<one>b))/',
    '/(?J)(?<n>a)|(?<n>b)/',
    '/a*/',
    '//u',
    '/./u',
    '/é|b/u',
    '/\w+/',
    '/a(*MARK:m)|b/',
    '/(?<MARK>a)(*:n)/',
    '/a\Kb/',
    '/\Gb|^a/',
    '/(*NO_JIT)(a)/',
    '/' . str_repeat('(a)?', 40) . 'b/',
    '/(?<=a)b/',
    '/\s+|$/',
];
$subjects = ['', 'a', 'abcab', 'xbb a', 'aébé', "a\xffb", str_repeat('ab ', 5)];
$flag_sets = [0, PREG_OFFSET_CAPTURE, PREG_UNMATCHED_AS_NULL, PREG_OFFSET_CAPTURE | PREG_UNMATCHED_AS_NULL];
foreach ($patterns as $pattern) {
    foreach ($subjects as $subject) {
        $seen = [];
        $note = function (...$values) use (&$seen) {
            $seen[] = [$values, preg_last_error()];
        };
        $subject = strrev(strrev($subject));
        $note(preg_match($pattern, $subject), preg_match($pattern, $subject, $groups), $groups);
        foreach ($flag_sets as $flags) {
            foreach ([0, 1, 2, 5, 6, -1] as $offset) {
                $note(preg_match($pattern, $subject, $groups, $flags, $offset), $groups);
                $groups[] = 'next';
                $note($groups);
                foreach ([0, PREG_PATTERN_ORDER, PREG_SET_ORDER] as $order) {
                    $note(preg_match_all($pattern, $subject, $groups, $flags | $order, $offset), $groups);
                }
            }
        }
        foreach (['', '-', '<$1\\2$0$9>', '$1', '$10', '${1}0', '\\$1', '$', 'a\\'] as $replacement) {
            $note(
                preg_replace($pattern, $replacement, $subject),
                preg_replace($pattern, $replacement, $subject, -1, $count),
                $count,
            );
            $note(preg_replace($pattern, $replacement, $subject, 1));
        }
        $note(
            preg_split($pattern, $subject, -1, PREG_SPLIT_NO_EMPTY),
            preg_split($pattern, $subject, 2, PREG_SPLIT_NO_EMPTY),
        );
        echo substr($pattern, 0, 30), ' on ', bin2hex($subject), ': ', md5(serialize($seen)), "\n";
    }
}

class Holder
{
    public int $number = 0;
    public array $groups = [];
}

class Tracing
{
    public function __destruct()
    {
        show(array_column(debug_backtrace(), 'function'), preg_match('/(/', ''));
    }
}

set_error_handler(fn($level, $message) => print "$message\n");
$holder = new Holder();
foreach ([1, 2] as $round) {
    attempt(
        fn() => preg_match('/a/', 'a', $holder->number),
        fn() => [preg_match('/a/', 'a', $holder->groups), $holder->groups],
        fn() => preg_match('/a/', 'a', $groups, PREG_SET_ORDER),
        fn() => preg_match_all('/a/', 'a', $groups, 3),
        fn() => [preg_match('/(?:\D+|<\d+>)*[!?]/', 'foobar foobar foobar'), preg_last_error_msg()],
        fn() => [preg_match('/a/', 'a'), preg_last_error_msg()],
    );
    $groups = [new Tracing()];
    show(preg_match('/a/', 'a', $groups), $groups, preg_last_error());
    show(preg_match('/(/', 'a', $groups), preg_match_all('/(/', 'a', $groups), $groups);
    $same = "a$round";
    show(preg_match('/\d/', $same, $same), $same);
}

// More patterns than PHP keeps.
$found = 0;
for ($number = 0; $number < 5000; $number++) {
    $found +=
        preg_match("/(?<n$number>x)/", 'x') + preg_match("/(?<n$number>x)/", 'x', $groups) + isset($groups["n$number"]);
}
show($found);
