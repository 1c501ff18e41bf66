<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function jumps()
{
    $n = 0;
    again:
    foreach ([new Noisy("round $n")] as $unused) {
        unset($unused);
        try {
            if (++$n < 3) {
                goto again;
            }
            goto done;
        } finally {
            show($n);
        }
    }
    echo 'skipped';
    done:
    for ($i = 0; $i < 3; $i++) {
        while (true) {
            switch ($i) {
                case 0:
                    continue 3;
                default:
                    break 3;
            }
        }
    }
    return $i;
}

show(jumps());
