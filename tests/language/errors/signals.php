<?php

// @runs

function wait(&$flag)
{
    posix_kill(getmypid(), SIGUSR1);
    while (!$flag) {
    }
    echo "interrupted\n";
}

pcntl_async_signals(true);
pcntl_signal(SIGUSR1, function () use (&$flag) {
    $flag = true;
});
wait($flag);
