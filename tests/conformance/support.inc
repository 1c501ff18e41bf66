<?php

// What generated programs call.

namespace Generated;

class Box
{
    public static $shared;
    public static int $total = 0;
    public int $count = 0;
    public string $text = 'text';
    public array $list = [];
    public ?Box $next = null;

    public function __construct(public $any = null)
    {
    }

    public function add(int $amount): int
    {
        return $this->count += $amount;
    }

    public function &slot()
    {
        return $this->count;
    }
}

class Noisy extends Box
{
    public function __toString(): string
    {
        return 'noisy';
    }

    public function __destruct()
    {
        echo "destroyed\n";
    }
}

class Magic implements \ArrayAccess
{
    private $value;

    public function __get($name)
    {
        return trace($this->value);
    }

    public function __set($name, $value)
    {
        $this->value = trace($value);
    }

    public function offsetExists(mixed $key): bool
    {
        return (bool) trace($key);
    }

    public function offsetGet(mixed $key): mixed
    {
        return trace($key);
    }

    public function offsetSet(mixed $key, mixed $value): void
    {
        show($key, $value);
    }

    public function offsetUnset(mixed $key): void
    {
        show($key);
    }
}

function show(...$values)
{
    var_dump(...$values);
}

function trace($value)
{
    show($value);
    return $value;
}

function pass($i, $j = null)
{
    return $j ?? $i;
}

function bump(&$value)
{
    $value = is_int($value) ? $value + 1 : 1;
}

function counter($count)
{
    try {
        for ($n = 0; $n < $count; $n++) {
            show(yield $n);
        }
        return $count;
    } finally {
        echo "counted\n";
    }
}

// Leaves a long generator unfinished, so that it is destroyed in mid-run.
function drain(\Generator $steps)
{
    for ($n = 0; $n < 4 && $steps->valid(); $n++) {
        show($steps->key(), $steps->current());
        $steps->send($n);
    }
    return $n;
}

function caught(\Throwable $error)
{
    echo $error::class, ': ', $error->getMessage(), ' on line ', $error->getLine(), "\n";
    if ($error->getPrevious()) {
        caught($error->getPrevious());
    }
}

function run(\Closure $code)
{
    try {
        show($code());
    } catch (\Throwable $error) {
        caught($error);
    }
    $fresh = [null, 0];
    Box::$shared = &$fresh[0];
    Box::$total = &$fresh[1];
    gc_collect_cycles();
}

// Runs the code, and then again in silence to see whether it keeps memory.
function attempt(\Closure $code)
{
    run($code);
    $growth = PHP_INT_MAX;
    for ($round = 0; $round < 3; $round++) {
        $before = memory_get_usage();
        ob_start(fn () => '', 1);
        run($code);
        ob_end_clean();
        $growth = min($growth, memory_get_usage() - $before);
    }
    echo $growth > 0 ? "leaks\n" : '';
}
