<?php

declare(strict_types=1);

use App\Text;

require __DIR__ . '/../vendor/autoload.php';

$from = $argv[1] ?? 'kitten';
$to = $argv[2] ?? 'sitting';
printf("It takes %d edits to turn %s into %s.\n", Text::distance($from, $to), $from, $to);
