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

// An operation that throws frees its own operands before anything else is unwound.
attempt(
    fn () => show(new Noisy('argument'), [] + new Noisy('operand')),
    fn () => new Noisy('outer') + (new Noisy('left') * new Noisy('right')),
    function ($list = []) {
        return [new Noisy('element'), $list[0] |= new Noisy('assigned')];
    },
);

// An exception that `finally` supersedes lives only as long as the one that replaced it.
attempt(function () {
    try {
        try {
            throw new class (new Noisy('in the first exception')) extends Exception {
                public function __construct(public Noisy $held)
                {
                }
            };
        } finally {
            throw new Exception();
        }
    } catch (Exception) {
    }
    return show('caught');
});

// Destroying a generator takes no object id.
$unfinished = (function () {
    try {
        yield;
    } finally {
        show(spl_object_id(new stdClass()));
    }
})();
$unfinished->current();
unset($unfinished);

// A result that is not wanted goes before the variables and the object of the function that gave it.
function unwanted($argument)
{
    $local = new Noisy('local');
    return new Noisy('result');
}

unwanted(new Noisy('argument'));
eval('unwanted(new Noisy("argument from bytecode"));');
(new class ('object') extends Noisy {
    public function make()
    {
        return new Noisy('made');
    }
})->make();
