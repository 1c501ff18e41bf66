<?php

declare(strict_types=1);

/** Each round has a call with strings, one that throws, and one whose callback throws, in turn in C, C++ and Rust. */
function rounds(int $count): int
{
    $caught = 0;
    $throw = fn() => throw new DomainException(str_repeat('x', 40));
    $languages = [
        [C\doubled(...), fn() => C\sure_name_of(1), fn() => C\fold(1, $throw), fn() => C\stack_new(1)],
        [Cpp\reversed(...), fn() => Cpp\fail(3), fn() => Cpp\swallowing($throw), fn() => new Cpp\Counter(1)],
        [Rust\shout(...), fn() => Rust\divide(1, 0), fn() => Rust\keep(['a'], $throw), fn() => new Rust\Bag('a')],
    ];
    for ($round = 0; $round < $count; $round++) {
        [$withStrings, $failing, $callingBack, $withHandle] = $languages[$round % 3];
        $withStrings("some text that is too long to be kept inline: {$round}");
        $withHandle();
        try {
            $round % 2 ? $failing() : $callingBack();
        } catch (RuntimeException | DomainException) {
            $caught++;
        }
    }
    return $caught;
}

rounds(6000);
$before = C\allocated_bytes();
echo rounds((int) $argv[2]), " caught\n";
// Zend's table of tracked blocks grows by steps, so a leak is told by at least a byte for each ten rounds.
echo $before > 0 && C\allocated_bytes() - $before < $argv[2] / 10 ? "no leak\n" : "leak\n";
