<?php

// @runs

// Calls whose callee or arguments are known only at run time.

require __DIR__ . '/../support/helpers.inc';

function pair($first, $second = 'default')
{
    return [$first, $second];
}

function numbers(int $first, int|float ...$rest)
{
    return [$first, $rest];
}

function doubled(&...$all)
{
    foreach ($all as &$one) {
        $one *= 2;
    }
}

function many($a, $b = 2, $c = 3, $d = 4, $e = 5, $f = 6, $g = 7)
{
    return $a + $b + $c + $d + $e + $f + $g;
}

$one = 1;
$list = [&$one, 2];
attempt(
    fn () => pair(...[]),
    fn () => pair(...$list),
    fn () => pair(...[1], ...[2, 3]),
    fn () => pair(second: 1, first: new ArrayObject()),
    fn () => numbers(1),
    fn () => numbers(...[1, 2.5, '3']),
    fn () => numbers(1, 2, 'x'),
    fn () => numbers(1, 2, extra: 3),
    fn () => [many(...[1]), many(1, g: 0), count(numbers(...range(0, 40000))[1])],
);
doubled(...$list);
show($list, $one);

class Base
{
    private function hidden()
    {
        return 'private';
    }

    public function viaBase($name)
    {
        return [$this->$name(), [$this, $name]()];
    }
}

class Greeter extends Base
{
    public function hidden()
    {
        return 'public';
    }

    public function sayHello(...$to)
    {
        return $to;
    }

    public static function make()
    {
        return static::class;
    }

    protected function guarded()
    {
    }

    public function __isset($name)
    {
        return show($name) === 'there';
    }

    public function __get($name)
    {
        return 0;
    }
}

$greeter = new Greeter();
foreach (['sayhello', 'SAYHELLO', 'make', 'guarded', 'hidden', 'none'] as $name) {
    $name = implode(str_split($name));
    attempt(fn () => $greeter->$name(...[1]), fn () => [$greeter, $name](2), fn () => $greeter->viaBase($name));
}
attempt(fn () => [$greeter, 'make', 3](), fn () => [new Noisy('callee'), '__construct']('renamed'));
show(isset($greeter->there), isset($greeter->gone), empty($greeter->there), empty($greeter->gone));
