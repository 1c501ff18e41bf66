<?php

declare(strict_types=1);

namespace Cpp;

use PhpAot\Native;

#[Native('modern::reversed')]
function reversed(string $text): string
{
    return 'only under php';
}

#[Native('modern::split')]
function split(string $text, ?string $separator = null): array {}

#[Native('modern::transposed')]
function transposed(array $rows): array {}

#[Native('modern::mean')]
function mean(array $numbers): ?float {}

#[Native('modern::negated')]
function negated(array $flags): array {}

#[Native('modern::fail')]
function fail(int $fault): void {}

#[Native('modern::mapped')]
function mapped(array $texts, callable $change): array {}

#[Native('modern::swallowing')]
function swallowing(?callable $work): int {}

#[Native('modern::on_another_thread')]
function on_another_thread(callable $work): string {}

#[Native('modern::Counter')]
class Counter
{
    #[Native('modern::Counter::make')]
    public function __construct(public readonly int $start) {}

    #[Native('modern::Counter::count')]
    public static function live(): int {}

    #[Native('modern::Counter::add')]
    public function add(int $amount): void {}

    #[Native('modern::Counter::watch')]
    public function watch(callable $watcher): void {}

    #[Native('modern::Counter::value')]
    public function value(): int {}

    #[Native('modern::Counter::plus')]
    public function plus(?self $other): self {}
}
