<?php

// @runs

// A class with no parent has its properties at places that the compiler knows. Subclasses have to keep to them.

require __DIR__ . '/../support/helpers.inc';

trait Tagged
{
    public $tag = 'tag';
    protected int $count = 0;
}

class Account
{
    use Tagged;

    public static $opened = 0;
    protected int $count = 0;
    public ?Account $next = null;

    public function __construct(private float $balance, public readonly int $id, int $unused = 0, public $note = 'n')
    {
    }

    private $history = [];
    protected readonly array $limits;

    public function step($amount)
    {
        $this->count++;
        $this->balance += $amount;
        $this->history[] = $this->count;
        return [$this->count, $this->balance, $this->id, $this->note, $this->tag, count($this->history)];
    }

    public function set($count, $next)
    {
        $this->count = $count;
        $this->next = $next;
    }

    public function limit($limits)
    {
        $this->limits = $limits;
        return $this->limits;
    }

    public function tamper($how)
    {
        return match ($how) {
            0 => $this->id++,
            1 => $this->id = 3,
            2 => $this->limits[] = 1,
        };
    }

    public function &counter()
    {
        return $this->count;
    }

    public function forget()
    {
        unset($this->count);
    }
}

class Savings extends Account
{
    private $history = 'its own';
    public int $count = 10;
    public readonly array $limits;
    private float $balance = -1.0;

    public function __get($name)
    {
        return show("get $name") ? 7 : 0;
    }

    public function __set($name, $value)
    {
        show("set $name", $value);
    }
}

final readonly class Point
{
    public function __construct(public int $x, public float $y)
    {
    }

    public function move()
    {
        $this->y += 1.0;
    }
}

foreach ([new Account(1.5, 1), new Savings(2, 2, note: 'm')] as $account) {
    for ($round = 0; $round < 3; $round++) {
        show($account->step($round));
    }
    attempt(
        fn () => $account->set('5', $account),
        fn () => $account->set(PHP_INT_MAX, null),
        fn () => $account->step(1),
        fn () => $account->set(1, new stdClass()),
        fn () => $account->set('many', null),
        fn () => $account->limit([1]),
        fn () => $account->limit([2]),
        ...array_map(fn ($how) => fn () => $account->tamper($how), [0, 1, 2]),
    );
    $counter = &$account->counter();
    show($account->step(0.25), $counter);
    unset($counter);
    $account->forget();
    attempt(fn () => $account->step(1), fn () => (array) $account);
}
attempt(fn () => (new Point(1, 2))->move(), fn () => (array) new Point(1, 2));

function accumulate(array $cells, $object, $step)
{
    for ($i = 0; $i < 4; $i++) {
        $cells[0] += 3;
        $cells[1] *= 1.5;
        $object->whole -= $step;
        $object->whole++;
    }
    return [$cells, (array) $object];
}

class Tally
{
    public $whole = 1;
}

$shared = 1;
show(accumulate([1, 2.0], new Tally(), 2), accumulate([PHP_INT_MAX - 5, 2], new Tally(), 0.5));
show(accumulate([&$shared, '2'], new Tally(), PHP_INT_MAX), $shared);
