<?php

// php-aot's attributes, for editors and analysers. No program needs to load this.

declare(strict_types=1);

namespace PhpAot;

use Attribute;

/** Native code defines this function, or the value that each object of this class owns. */
#[Attribute]
final class Native
{
    public function __construct(public ?string $name = null, public ?string $free = null)
    {
    }
}

/** `build --lib` offers this function or class to its host. */
#[Attribute]
final class Export
{
    public function __construct(public ?string $name = null)
    {
    }
}

/** The manifest says what a function of this color must not reach. */
#[Attribute]
final class Color
{
    public function __construct(string ...$colors)
    {
    }
}

/** `check` warns of waste in the loops of this function, and of those that it calls. */
#[Attribute]
final class Inspect
{
    public function __construct(string ...$inspections)
    {
    }
}

/** `check` verifies that no exception leaves this function. */
#[Attribute]
final class NoThrow
{
}

/** `check` verifies that the objects of this class never change. */
#[Attribute]
final class Immutable
{
}

/** A release build inlines this function, whatever its size. */
#[Attribute]
final class Inline
{
}
