<?php

// Compiles simple patterns to states, and runs all the paths through those at once.
// check-size: 20

declare(strict_types=1);

enum Repeat
{
    case Once;
    case Maybe;
    case Any;
}

final class State
{
    public function __construct(public readonly string $wanted, public readonly Repeat $repeat)
    {
    }

    public function accepts(string $character): bool
    {
        return $this->wanted === '.' || $this->wanted === $character;
    }
}

/** @return list<State> */
function compiled(string $pattern): array
{
    $states = [];
    for ($at = 0; $at < strlen($pattern); $at += $repeat === Repeat::Once ? 1 : 2) {
        $repeat = match ($pattern[$at + 1] ?? '') {
            '*' => Repeat::Any,
            '?' => Repeat::Maybe,
            default => Repeat::Once,
        };
        $states[] = new State($pattern[$at], $repeat);
    }
    return $states;
}

function enter(array $states, int $index, array &$active): void
{
    $active[$index] = true;
    if ($index < count($states) && $states[$index]->repeat !== Repeat::Once) {
        enter($states, $index + 1, $active);
    }
}

function matches(array $states, string $text): bool
{
    $active = [];
    enter($states, 0, $active);
    for ($at = 0; $at < strlen($text); $at++) {
        $next = [];
        foreach ($active as $index => $_) {
            $state = $states[$index] ?? null;
            if ($state?->accepts($text[$at])) {
                enter($states, $state->repeat === Repeat::Any ? $index : $index + 1, $next);
            }
        }
        $active = $next;
    }
    return isset($active[count($states)]);
}

function run(int $count): void
{
    $patterns = array_map(compiled(...), ['.*abb?a.*', 'a*b*c*.*cab', '.*a.b.c.*c?']);
    $seed = 3;
    $found = 0;
    for ($round = 0; $round < $count; $round++) {
        $text = '';
        for ($length = 0; $length < 40; $length++) {
            $seed = $seed * 16807 % 2147483647;
            $text .= 'abc'[$seed % 3];
        }
        foreach ($patterns as $states) {
            $found += (int) matches($states, $text);
        }
    }
    echo $found, "\n";
}

run((int) ($argv[1] ?? 15000));
