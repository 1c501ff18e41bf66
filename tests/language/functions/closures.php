<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Owner
{
    private $secret = 'owner';

    public function closures()
    {
        return [fn () => $this->secret, static fn () => static::class, $this->hidden(...)];
    }

    private function hidden($x = 1)
    {
        return $x;
    }
}

class Other
{
    private $secret = 'other';
}

[$reads, $static, $method] = (new Owner())->closures();
attempt($reads, $static, $method, $reads->bindTo(new Other(), Other::class), $reads->bindTo(new Other()), $reads);
show($reads->bindTo(null), $reads->call(new Other()));
$byValue = $byReference = 1;
$add = function () use ($byValue, &$byReference, $undefined) {
    static $calls = 0;
    return [++$byValue, ++$byReference, ++$calls];
};
$add();
show($add(), (clone $add)(), (fn ($a) => fn ($b) => $a + $b + $byValue)(1)(2), strlen(...)('abc'));
