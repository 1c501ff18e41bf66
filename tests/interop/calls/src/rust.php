<?php

declare(strict_types=1);

namespace Rust;

use PhpAot\Native;

#[Native('some_words::shout')]
function shout(string $text): string {}

#[Native('some_words::xor')]
function scramble(string $bytes, int $key): string {}

#[Native('some_words::longest')]
function longest(array $words): ?string {}

#[Native('some_words::scale')]
function scale(array $numbers, ?float $factor = null): array {}

#[Native('some_words::parse')]
function parse(string $text): int {}

#[Native('some_words::divide')]
function divide(int $left, int $right): int {}

#[Native('some_words::keep')]
function keep(array $words, callable $isWanted): array {}

#[Native('some_words::Bag')]
final class Bag
{
    #[Native('some_words::Bag::new')]
    public function __construct(string $first) {}

    #[Native('some_words::Bag::take_from')]
    public function takeFrom(Bag $other): void {}

    #[Native('some_words::Bag::words')]
    public function words(): array {}
}
