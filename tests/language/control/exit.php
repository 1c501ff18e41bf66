<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function leave()
{
    $local = new Noisy('local');
    try {
        array_map(fn () => exit(show(3)), [1]);
    } finally {
        echo 'skipped';
    }
}

register_shutdown_function(fn () => show('shutdown'));
$global = new Noisy('global');
leave();
