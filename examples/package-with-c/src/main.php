<?php

declare(strict_types=1);

use Example\Fnv;

require __DIR__ . '/../vendor/autoload.php';

printf("%08x, by %s\n", Fnv::hash($argv[1] ?? 'hello'), Fnv::language());
