<?php

declare(strict_types=1);

show(
    strings: fn() => [Rust\shout('café'), bin2hex(Rust\scramble("\0\xff", 1))],
    not_utf8: fn() => Rust\shout("\xff"),
    out_of_range: fn() => Rust\scramble('', -1),
    lists: fn() => [Rust\longest(['a', 'abc']), Rust\longest([]), Rust\scale([1, 2.5], 2), Rust\scale([1])],
    wrong_element: fn() => Rust\longest([1]),
    results: fn() => [Rust\parse('12'), Rust\divide(7, 2)],
    error: fn() => Rust\parse('x'),
    panic: fn() => Rust\divide(1, 0),
    callback: fn() => Rust\keep(['1', 'a'], 'is_numeric'),
    callback_throws: fn() => Rust\keep(['a'], fn() => throw new DomainException('from PHP')),
    handle: function () {
        [$bag, $other] = [new Rust\Bag('a'), new Rust\Bag('b')];
        $bag->takeFrom($other);
        return [$bag->words(), $other->words()];
    },
    aliased: fn() => ($bag = new Rust\Bag('a'))->takeFrom($bag),
);
