<?php

declare(strict_types=1);

use Example\Primes\Sieve;

require __DIR__ . '/../vendor/autoload.php';

$limit = (int) ($argv[1] ?? 100);
printf("There are %d primes below %d.\n", Sieve::countBelow($limit), $limit);
