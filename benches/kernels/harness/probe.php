<?php

// Prepended to a program: tells on stderr whether opcache held it and how much code the JIT emitted for it.

register_shutdown_function(static function (int $freeAtStart): void {
    $status = opcache_get_status(false);
    fwrite(STDERR, "\n" . json_encode([
        'cached' => opcache_is_script_cached($_SERVER['SCRIPT_FILENAME']),
        'jit' => $status['jit']['on'] ?? false,
        'jit_bytes' => $freeAtStart - ($status['jit']['buffer_free'] ?? 0),
    ]));
}, opcache_get_status(false)['jit']['buffer_free'] ?? 0);
