<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function scope(Noisy $parameter)
{
    $first = new Noisy('first');
    $second = new Noisy('second');
    $first = new Noisy('replacement');
    new Noisy('discarded');
    show((new Noisy('temporary'))->name);
    $list = [new Noisy('in a list')];
    $list = null;
    $neverRead = new Noisy('never read');
    show('returning');
}

scope(new Noisy('argument'));
$a = new Noisy('a');
$b = new Noisy('b', $a);
show('end');
