<?php

// @runs

namespace Loops;

\define('LIMIT', 1);

function total(bool $both): int
{
    $sum = 0;
    for ($i = 0; $i < 4; $i++) {
        $sum += LIMIT;
        if ($both) {
            $sum += 10 * LIMIT;
        }
    }
    return $sum;
}

function missing(int $rounds): int
{
    $sum = 0;
    for ($i = 0; $i < $rounds; $i++) {
        $sum += LATER + Absent::STEP;
    }
    return $sum;
}

// The first use keeps the global constant, and the second finds the new one.
echo total(false), "\n";
\define('Loops\LIMIT', 2);
echo total(true), ' ', total(true), "\n";

echo missing(0), "\n";
foreach ([null, 'LATER'] as $name) {
    $name && \define($name, 1);
    try {
        missing(3);
    } catch (\Error $error) {
        echo $error->getMessage(), ' on line ', $error->getLine(), "\n";
    }
}
