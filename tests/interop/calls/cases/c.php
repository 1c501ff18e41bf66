<?php

declare(strict_types=1);

show(
    scalars: fn() => [
        C\scaled(1 << 40), C\low_byte(255), C\is_between(1, 2.5), C\is_between(high: 2, number: 2.5, low: 1),
    ],
    out_of_range: fn() => C\low_byte(256),
    wrong_type: fn() => C\scaled('1'),
    bytes: fn() => [C\count_zeros("a\0b\0"), C\doubled("a\0"), C\doubled(''), C\duplicate('é')],
    zero_in_text: fn() => C\duplicate("a\0"),
    length_or_argument: fn() => C\compare('abc', 'abd', 2),
    nulls: fn() => [C\name_of(0), C\name_of(1), C\or_default(5), C\or_default(null, '')],
    unexpected_null: fn() => C\sure_name_of(1),
    lists: fn() => [C\sum([1, 2.5]), C\sum([]), C\squares(4), C\squares(0)],
    wrong_element: fn() => C\sum([1, '2']),
    no_list: fn() => C\sum([1 => 1.0]),
    callback: fn() => C\fold(4, fn($total, $number) => $total + C\fold($number, fn($inner) => $inner + 1)),
    words: fn() => C\each_word("a\0 b", function ($word) {
        echo bin2hex($word), "\n";
    }),
    callback_throws: fn() => C\fold(3, fn($total, $number) => throw new DomainException("at {$number}")),
    callback_misreturns: fn() => C\fold(3, fn() => 'text'),
    fibers: function () {
        $fiber = new Fiber(fn() => C\fold(2, fn($total) => $total + Fiber::suspend()));
        $fiber->start();
        C\fold(2, fn() => (int) $fiber->resume(10));
        return $fiber->getReturn();
    },
    handle: function () {
        $stack = C\stack_new(1);
        return [
            $stack->push(1), $stack->push(2), C\stack_size($stack),
            C\live_stacks(), C\stack_new(0), C\stack_size(null),
        ];
    },
    freed: fn() => C\live_stacks(),
    freed_in_a_cycle: function () {
        $stack = C\stack_new(1);
        $stack->note = $stack;
        unset($stack);
        return [C\live_stacks(), gc_collect_cycles(), C\live_stacks()];
    },
    cloned: fn() => clone C\stack_new(1),
    made_by_php: fn() => (new C\Stack())->push(1),
    unserialized: fn() => C\stack_size(unserialize(serialize(C\stack_new(1)))),
);
