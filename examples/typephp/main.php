<?php

declare(strict_types=1);

/** @param list<string> $argv */
function main(int $argc, array $argv): void
{
    echo Shapes\describe(new Shapes\Rectangle((int) ($argv[1] ?? 1), (int) ($argv[2] ?? 1))), "\n";
}
