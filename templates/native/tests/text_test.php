<?php

declare(strict_types=1);

use App\Text;

require __DIR__ . '/../vendor/autoload.php';

assert(Text::distance('kitten', 'sitting') === 3);
assert(Text::distance('', "a\0b") === 3);
