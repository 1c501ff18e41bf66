<?php

// @runs

register_tick_function(function () {
    echo '.';
});
declare(ticks=1) {
    $a = 1;
    if ($a) {
        echo 'x';
    }
}
