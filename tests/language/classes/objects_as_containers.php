<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Bag implements ArrayAccess
{
    public static ?Bag $held = null;

    public function __construct(
        private array $items = [],
    ) {
    }

    public function __destruct()
    {
        echo "bag gone\n";
    }

    public function offsetGet(mixed $key): mixed
    {
        self::$held = null;
        return $this->items[$key] ?? throw new OutOfRangeException((new Exception())->getTraceAsString());
    }

    public function offsetSet(mixed $key, mixed $value): void
    {
        self::$held = null;
        show($key);
    }

    #[ReturnTypeWillChange]
    public function offsetExists(mixed $key)
    {
        return $this->items[$key] ?? 0;
    }

    public function offsetUnset(mixed $key): void
    {
    }
}

class Counter implements Iterator
{
    private int $at = 0;

    public function __construct(
        private int $count,
        private string $failing = '',
    ) {
    }

    public function __destruct()
    {
        echo "counter gone\n";
    }

    public function rewind(): void
    {
        $this->note('rewind');
    }

    #[ReturnTypeWillChange]
    public function valid()
    {
        return $this->note('valid') * ($this->count - $this->at);
    }

    public function current(): mixed
    {
        return new Noisy('value ' . ($this->note('current') * $this->at));
    }

    public function key(): mixed
    {
        return [$this->note('key')];
    }

    public function next(): void
    {
        $this->at += $this->note('next');
    }

    private function note(string $method): int
    {
        echo $method, ' ';
        return $method === $this->failing ? throw new LogicException($method) : 1;
    }
}

class Wrapper implements IteratorAggregate
{
    public function __construct(
        private int $count,
        private string $failing = '',
    ) {
    }

    public function __destruct()
    {
        echo "wrapper gone\n";
    }

    public function getIterator(): Iterator
    {
        return $this->failing === 'getIterator'
            ? throw new LogicException()
            : new Counter($this->count, $this->failing);
    }
}

function named($first, $second = 'second', $third = 'third')
{
    return func_get_args();
}

function doubled($number)
{
    return 2 * $number;
}

$containers = [
    new Bag([1, 0, 'a' => 'b']),
    SplFixedArray::fromArray([1, 0]),
    new ArrayObject([1, 0]),
    new stdClass(),
];
foreach ($containers as $it) {
    foreach ([0, 1, '1', 'a', 5, true, null] as $key) {
        attempt(fn() => $it[$key], fn() => [isset($it[$key]), empty($it[$key]), $it[$key] ?? 'none']);
        attempt(fn() => $it[$key] = 'set', fn() => $it[] = 'added', fn() => count($it));
    }
}
Bag::$held = new Bag([1]);
show(Bag::$held[0]);
Bag::$held = new Bag();
Bag::$held[0] = new Noisy('stored');

foreach (['', 'getIterator', 'rewind', 'valid', 'current', 'key', 'next'] as $failing) {
    foreach ([Counter::class, Wrapper::class] as $class) {
        foreach ([0, 2] as $count) {
            attempt(function () use ($class, $count, $failing) {
                foreach (new $class($count, $failing) as $key => $value) {
                    echo "round\n";
                }
            });
        }
    }
}

$record = new stdClass();
foreach (['a', '0', '', "\0b"] as $name) {
    attempt(function () use ($record, $name) {
        $record->$name = new Noisy('first');
        $record->$name = null;
        $record->$name++;
        $before = (array) $record;
        $record->$name += 0.5;
        $record->$name .= '!';
        $record->list[] = isset($record->$name);
        return [$before, $record];
    });
}

$list = [1, 2, 3, 4];
foreach ($list as $key => &$element) {
    $copy = $key === 1 ? $list : null;
    unset($list[2]);
    if ($key === 3) {
        $list[] = 5;
    }
    $element *= 10;
}
show($list, $list[true], $list[3.0], isset($list[false], $list[4.0]), $list[2.0] ?? 'none', $list[1e30] ?? 'none');

attempt(fn() => named(third: 3, first: 1), fn() => named(1, third: 3, second: 2), fn() => named(1, first: 1));
attempt(fn() => named(second: 2), fn() => named(1, fourth: 4), fn() => str_pad(length: 3, string: 'a'));
$callables = [
    'doubled',
    'DOUBLED',
    '\doubled',
    'abs',
    'missing',
    'compact',
    '',
    [new Bag([7, 8]), 'offsetGet'],
];
foreach ($callables as $callable) {
    attempt(fn() => $callable(1), fn() => call_user_func($callable, 0), fn() => array_map($callable, [1, 0]));
}
