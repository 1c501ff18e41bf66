<?php

declare(strict_types=1);

namespace Shop;

use PhpAot\Export;
use PhpAot\Native;

#[Export]
function greet(string $name, ?string $title): string
{
    return file_get_contents(__DIR__ . '/../greeting.txt') . ', ' . ($title ?? '') . mb_strtoupper($name);
}

#[Export('halve')]
function half(?int $int, bool $default): ?float
{
    return $int === null ? ($default ? 0.5 : null) : $int / 2;
}

/**
 * @param list<string> $words
 * @param ?list<int> $counts
 * @return list<string>
 */
#[Export]
function repeat(array $words, ?array $counts): array
{
    return $counts === null ? [1] : array_map(str_repeat(...), $words, $counts);
}

#[Export]
function calls(): int
{
    static $count = 0;
    return ++$count;
}

#[Export]
function fail(int $how): void
{
    match ($how) {
        0 => null,
        1 => throw new \DomainException('out of stock', 42),
        2 => exit(3),
        3 => eval('class Twice {} class Twice {}'),
        4 => fail(4),
    };
}

#[Native]
function call_back_in(int $how): int {}

#[Export]
function nested(int $how): int
{
    return call_back_in($how);
}
