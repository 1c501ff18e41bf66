<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Money implements Countable
{
    public const CENTS = 100;

    public float|string $amount = 0.0;
    public array $parts = [];

    public function __construct(
        private bool $fails = false,
    ) {
    }

    public function __toString(): string
    {
        return $this->fails ? throw new LogicException(json_encode(debug_backtrace())) : 'money';
    }

    public function count(): int
    {
        return $this->fails ? throw new LogicException(json_encode(debug_backtrace())) : 3;
    }

    public function __invoke($value = 0)
    {
        return [$value, array_column(debug_backtrace(), 'function')[0]];
    }

    public function addUp(float $amount): ?float
    {
        return is_float($amount) ? 1 : 2;
    }

    private function hidden()
    {
        return 'hidden';
    }

    public function callByName(string $name)
    {
        return $this->$name();
    }
}

function passes(callable $callable): callable
{
    return $callable;
}

foreach ([false, false, true] as $fails) {
    $money = new Money($fails);
    attempt(
        fn() => "$money",
        fn() => count($money),
        fn() => $money(1),
        fn() => call_user_func($money, 2),
        fn() => (7) . "$money",
    );
    foreach (['addUp', 'ADDUP', 'hidden', 'missing'] as $name) {
        $name = strrev(strrev($name));
        attempt(fn() => is_callable([$money, $name]), fn() => passes([$money, $name])(1), fn() => $money->$name(1));
        attempt(fn() => $money->callByName($name), fn() => call_user_func([$money, $name], 1));
    }
    foreach (
        [
        'Money::CENTS',
        'Money::cents',
        'money::CENTS',
        'Missing::CENTS',
        'Money:CENTS',
        '::',
        'Money::',
        ] as $name
    ) {
        attempt(fn() => defined($name));
    }
    $name = strrev('tnuoma');
    $alias = &$money->amount;
    attempt(fn() => [$money->$name = 1, $alias], function () use ($money, $name) {
        $money->$name = 'a';
        $money->amount = 2;
        show($money->amount);
        $money->amount = [];
    });
    $copy = clone $money;
    $alias = 'shared';
    show($copy->amount, clone new Money(), is_callable(new stdClass()), is_callable($money));
}
