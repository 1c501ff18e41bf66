<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function check($value)
{
    return assert($value > 1 && is_int($value));
}

attempt(fn () => check(2), fn () => check(0), fn () => assert(false, 'described'));
ini_set('zend.assertions', '0');
attempt(fn () => assert(show(false)));
