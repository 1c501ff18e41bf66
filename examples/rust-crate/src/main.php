<?php

declare(strict_types=1);

use Example\Tally;

require __DIR__ . '/../vendor/autoload.php';

$tally = new Tally();
$tally->add('Être ou ne pas être, telle est la question, ou pas.');
echo implode(' ', $tally->commonest(3)), "\n";

try {
    $tally->commonest(100);
} catch (RuntimeException $panic) {
    echo $panic->getMessage(), "\n";
}
