<?php

declare(strict_types=1);

namespace Example\Primes;

final class Sieve
{
    public static function countBelow(int $limit): int
    {
        $isComposite = array_fill(0, max($limit, 1), false);
        $count = 0;
        for ($number = 2; $number < $limit; $number++) {
            if ($isComposite[$number]) {
                continue;
            }
            $count++;
            for ($multiple = $number * $number; $multiple < $limit; $multiple += $number) {
                $isComposite[$multiple] = true;
            }
        }

        return $count;
    }
}
