<?php

declare(strict_types=1);

show(
    strings: fn() => [Cpp\reversed("ab\0"), Cpp\split('a b,c'), Cpp\split('a b,c', ',')],
    lists: fn() => [Cpp\transposed([[1, 2], [3, 4]]), Cpp\mean([1, 2]), Cpp\mean([]), Cpp\negated([true, false])],
    references: function () {
        $number = 3;
        return Cpp\mean([&$number]);
    },
    no_fault: fn() => Cpp\fail(0),
    invalid: fn() => Cpp\fail(1),
    range: fn() => Cpp\fail(2),
    other: fn() => Cpp\fail(3),
    strange: fn() => Cpp\fail(4),
    trace: function () {
        try {
            Cpp\fail(1);
        } catch (Exception $thrown) {
            return [basename($thrown->getFile()), $thrown->getLine(), $thrown->getTrace()[0]['function']];
        }
    },
    callback: fn() => [Cpp\mapped(['a', 'b', 'c'], 'str_repeat'), Cpp\swallowing(null)],
    callback_throws: fn() => Cpp\mapped(['a'], fn() => throw new DomainException('from PHP')),
    swallowed: fn() => Cpp\swallowing(fn() => throw new DomainException('still thrown')),
    thread: fn() => Cpp\on_another_thread(fn() => print 'wrong'),
    handle: function () {
        $counter = new class (5) extends Cpp\Counter {};
        $counter->watch(fn($total) => print "now {$total}\n");
        $counter->add(2);
        return [$counter->start, $counter->plus($counter)->value(), $counter->plus(null)->value(), Cpp\Counter::live()];
    },
    constructed_twice: fn() => (new Cpp\Counter(1))->plus(null)->__construct(2),
    freed: fn() => Cpp\Counter::live(),
);

$kept = new Cpp\Counter(0);
$kept->watch(fn() => $kept);
Cpp\mapped(['a'], fn() => exit(0));
echo 'not reached';
