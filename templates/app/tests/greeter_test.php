<?php

declare(strict_types=1);

use App\Greeter;

require __DIR__ . '/../vendor/autoload.php';

assert((new Greeter())->greet('Ada') === 'Hello, Ada!');
