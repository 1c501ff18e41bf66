<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function fails()
{
    throw new Exception('stop');
}

attempt(
    fn () => [new Noisy('element'), fails()],
    fn () => show(new Noisy('argument'), fails()),
    fn () => new Noisy('never built', fails()),
    fn () => (new Noisy('object'))->name . fails(),
    fn () => @fails(),
    fn () => error_reporting(),
);
