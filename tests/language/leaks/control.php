<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function passes($a = null, ...$rest)
{
    return func_get_args();
}

function steps($s)
{
    try {
        foreach ([$s, "$s$s"] as $value) {
            passes($value, yield $value => [$value]);
        }
        yield from [$s];
    } finally {
        $s .= $s;
    }
}

class Holder
{
    public static $shared;
    public int $number = 0;

    public function __construct(public $value = null)
    {
    }

    public function __call($name, $arguments)
    {
        return $arguments;
    }
}

leaks([
    'calls' => fn ($s) => [passes($s, $s), passes(...[$s], k: $s), array_map(passes(...), [$s])],
    'a throw among arguments' => fn ($s) => passes("$s$s", new Holder($s, throw new Exception($s))),
    'wrong arguments' => fn ($s) => (fn (int $n) => $n)("$s$s", $s),
    'wrong result' => fn ($s): int => "$s$s",
    'closures' => fn ($s) => (function () use (&$s) {
        return fn () => $s;
    })->call(new Holder($s))(),
    'properties' => fn ($s) => [$o = new Holder($s), $o->value .= $s, $o->{"p$s"} = $o, $o->number = "$s$s"],
    'static properties' => fn ($s) => Holder::$shared = [$s],
    'magic calls' => fn ($s) => (clone new Holder($s))?->{"m$s"}($s),
    'finished generators' => fn ($s) => iterator_to_array(steps($s)),
    'abandoned generators' => fn ($s) => [steps($s), steps($s)->send($s), steps($s)->throw(new Exception($s))],
    'fibers' => fn ($s) => (new Fiber(fn ($t) => [$t, Fiber::suspend("$t$t")]))->start($s),
    'leaving loops' => function ($s) {
        foreach ([$s] as &$outer) {
            foreach (new ArrayIterator([$s]) as $inner) {
                switch ("$s$s") {
                    default:
                        return $inner;
                }
            }
        }
    },
    'finally' => function ($s) {
        try {
            try {
                return "$s$s";
            } finally {
                throw new Exception($s);
            }
        } finally {
            return [$s];
        }
    },
]);
