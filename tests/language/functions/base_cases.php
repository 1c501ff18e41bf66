<?php

// @runs

// An optimised recursive function tries its base cases in place of a call. They must end as the call would.

class Noisy
{
    public function __construct(public string $name, public bool $throws = false)
    {
    }

    public function __destruct()
    {
        echo "[$this->name in ", debug_backtrace()[1]['function'] ?? 'main', ']';
        if ($this->throws) {
            throw new Exception($this->name);
        }
    }
}

function descend($depth, $first, $second, bool $throws = false)
{
    if ($depth <= 0) {
        return $first;
    }
    echo $depth;
    descend($depth - 1, new Noisy('a'), new Noisy('b', $throws));
    return descend($depth - 1, new Noisy('c'), new Noisy('d'));
}

function paths(int $n, array &$memo): int
{
    if ($n < 2) {
        return 1;
    }
    if (isset($memo[$n])) {
        return $memo[$n];
    }
    return $memo[$n] = paths($n - 1, $memo) + paths($n - 2, $memo);
}

function halve($n, &$steps)
{
    if ($n < 1) {
        return $n;
    }
    $steps++;
    return halve($n == 3 ? '0.5' : $n / 2, $steps);
}

class Walker
{
    public int $visits = 0;

    public function walk(?array $node): void
    {
        if ($node === null) {
            return;
        }
        $this->visits++;
        $this->walk($node[0]);
        (clone $this)->walk($node[1]);
    }

    public function __destruct()
    {
        echo "($this->visits)";
    }
}

class Curious extends Walker
{
    public function walk(?array $node): void
    {
        echo $node ? '+' : '-';
        parent::walk($node);
    }
}

class Leaf
{
    public function __construct(public $value)
    {
    }

    public function total($scale)
    {
        return $this->value * $scale;
    }
}

class Fork
{
    public function __construct(public $left, public $right)
    {
    }

    public function total($scale)
    {
        echo '.';
        return $this->left->total($scale) + (clone $this->right)->total($scale);
    }
}

for ($round = 0; $round < 3; $round++) {
    echo descend(2, null, null)->name, "\n";
    try {
        descend(1, null, null, true);
    } catch (Exception $exception) {
        echo $exception->getMessage(), "\n";
    }

    foreach ([[], [5 => 1.0], [5 => 'five']] as $memo) {
        try {
            echo paths(30, $memo), "\n";
        } catch (TypeError $error) {
            echo $error->getMessage(), ' on line ', $error->getLine(), "\n";
        }
    }

    foreach ([2, 0.5, '3 apples', PHP_INT_MAX] as $value) {
        var_dump((new Fork(new Fork(new Leaf(1), new Leaf($value)), new Leaf(4)))->total(2));
    }

    $steps = 0;
    var_dump(halve(64, $steps), halve(12, $steps), $steps);

    foreach ([new Walker(), new Curious()] as $walker) {
        $walker->walk([[null, [null, null]], [null, null]]);
    }
    unset($walker);
    echo "\n";
}
