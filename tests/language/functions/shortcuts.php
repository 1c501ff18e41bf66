<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

final class Cell
{
    public const LIMIT = PHP_INT_MAX >> 1;

    private $memo;

    public function __construct(public $value, public array $table = ['a' => 1])
    {
    }

    public function __destruct()
    {
        echo "gone\n";
    }

    public function report($key)
    {
        return [$this->value(), $this->memo(), $this->memo(), $this->has($key), self::half(self::LIMIT)];
    }

    private function value()
    {
        return $this->value;
    }

    private function memo()
    {
        return $this->memo ??= str_repeat('m', 2);
    }

    private function has($key)
    {
        return isset($this->table[$key]) ? $this->table[$key] : $this->table[$key] ?? null;
    }

    private static function half(int $number, $divisor = 2)
    {
        return $number / $divisor;
    }
}

function factorial($n)
{
    return $n < 2 ? 1 : $n * factorial($n - 1);
}

function first(Cell|string $source)
{
    return $source instanceof Cell ? $source->value : $source[0];
}

foreach ([3, 25, 2.5, '4', 3] as $n) {
    show(factorial($n));
}
foreach (['a', 'b', 1.5] as $key) {
    show((new Cell(str_repeat('v', 2)))->report($key));
    show(first(new Cell([str_repeat('w', 2)])), first('text'));
}
attempt(fn () => first(''), fn () => first([]), fn () => factorial([]));
