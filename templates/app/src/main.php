<?php

declare(strict_types=1);

use App\Greeter;

require __DIR__ . '/../vendor/autoload.php';

echo (new Greeter())->greet($argv[1] ?? 'world'), "\n";
