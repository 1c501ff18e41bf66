<?php

declare(strict_types=1);

namespace Example;

use LogicException;
use PhpAot\Native;

#[Native('tally::Tally')]
final class Tally
{
    #[Native('tally::Tally::default')]
    public function __construct()
    {
    }

    #[Native('tally::Tally::add')]
    public function add(string $text): void
    {
        throw new LogicException('this needs php-aot');
    }

    /** @return list<string> */
    #[Native('tally::Tally::commonest')]
    public function commonest(int $count): array
    {
        throw new LogicException('this needs php-aot');
    }
}
