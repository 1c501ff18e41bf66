<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Meddles
{
    public function __destruct()
    {
        show($GLOBALS['slot']);
        throw new Exception('from a destructor');
    }
}

function returns()
{
    $local = new Meddles();
    return new Noisy('result');
}

$slot = new Meddles();
attempt(fn () => $GLOBALS['slot'] = 'already stored', returns(...));
