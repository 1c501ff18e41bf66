<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function work(Noisy $borrowed)
{
    try {
        foreach ((fn () => yield Fiber::suspend('from a generator'))() as $value) {
            show($value, array_map(fn ($n) => Fiber::suspend($n), [1]));
        }
    } catch (Exception $error) {
        Fiber::suspend($error->getMessage());
    } finally {
        show('unwound', $borrowed->name);
    }
}

$fiber = new Fiber(fn () => work(new Noisy('held')));
show($fiber->start(), gc_collect_cycles(), $fiber->resume('resumed'), $fiber->throw(new Exception('thrown')));
unset($fiber);
show('end');
