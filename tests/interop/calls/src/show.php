<?php

declare(strict_types=1);

/** Prints each call's name, and its result or what it has thrown. */
function show(Closure ...$calls): void
{
    foreach ($calls as $name => $call) {
        try {
            $outcome = json_encode($call(), JSON_PRESERVE_ZERO_FRACTION | JSON_UNESCAPED_UNICODE);
        } catch (Throwable $thrown) {
            $outcome = $thrown::class . ': ' . $thrown->getMessage();
        }
        echo "{$name}: {$outcome}\n";
    }
}
