<?php

declare(strict_types=1);

namespace C;

use PhpAot\Native;

#[Native]
function scaled(int $number): int {}

#[Native]
function low_byte(int $number): int {}

#[Native]
function is_between(float $low, float $number, int $high = 10): bool {}

#[Native]
function count_zeros(string $bytes): int {}

#[Native(free: 'free')]
function doubled(string $bytes): string {}

#[Native]
function name_of(int $digit): ?string {}

#[Native('name_of')]
function sure_name_of(int $digit): string {}

#[Native]
function sum(array $numbers): float {}

#[Native(free: 'free')]
function squares(int $count): array {}

#[Native]
function or_default(?int $number, string $text = null): int {}

#[Native]
function fold(int $count, callable $step): int {}

#[Native]
function each_word(string $text, \Closure $visit): void {}

#[Native('strncmp')]
function compare(string $first, string $second, int $length): int {}

#[Native('strdup', free: 'free')]
function duplicate(string $text): string {}

#[Native]
function stack_new(int $capacity): ?Stack {}

#[Native]
function stack_size(?Stack $stack): int {}

#[Native]
function live_stacks(): int {}

#[Native]
function allocated_bytes(): int {}

#[Native('stack_ref', free: 'stack_free')]
final class Stack
{
    public mixed $note = null;

    #[Native('stack_push')]
    public function push(int $number): bool {}
}
