<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function enters(int $way)
{
    $rounds = 0;
    $held = new Noisy("way $way");
    if ($way === 1) {
        goto inner;
    } elseif ($way === 2) {
        goto caught;
    }
    try {
        echo "outer\n";
        outer:
        try {
            $held = 'replaced';
            inner:
            $rounds += 0.5;
            throw new LogicException("round $rounds");
        } catch (LogicException $error) {
            show($error->getMessage());
            caught:
            if ($rounds < 1) {
                goto inner;
            }
            throw new RuntimeException('onward');
        } finally {
            show('inner finally', $rounds);
        }
    } catch (RuntimeException $error) {
        show($error->getMessage());
    } finally {
        show('outer finally');
    }
    if ($rounds < 2) {
        goto outer;
    }
    return $rounds;
}

function entersInALoop()
{
    foreach ([1, 2] as $number) {
        if ($number === 2) {
            goto second;
        }
        try {
            yield "first $number";
            second:
            yield "second $number";
        } finally {
            show("finally $number");
        }
    }
}

show(enters(0), enters(1), enters(2));
show(iterator_to_array(entersInALoop()));
