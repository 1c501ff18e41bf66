<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function cycle()
{
    $node = new Noisy('cycle');
    $node->other = fn () => $node;
    return WeakReference::create($node);
}

function suspended()
{
    $self = yield;
    $kept = new Noisy('in a generator');
    yield;
}

$weak = cycle();
show($weak->get() !== null, gc_collect_cycles() > 0, $weak->get());
$generator = suspended();
$generator->send($generator);
unset($generator);
show(gc_collect_cycles() > 0);
