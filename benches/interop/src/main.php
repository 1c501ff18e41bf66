<?php

declare(strict_types=1);

// Calls one C function in a loop: through FFI if it is given the shared library, and otherwise through a stub.

const CALLS = 10_000_000;

#[PhpAot\Native]
function mix(int $total, int $number): int
{
    throw new LogicException('this needs php-aot');
}

function throughStub(): int
{
    for ($total = $number = 0; $number < CALLS; $number++) {
        $total = mix($total, $number);
    }
    return $total;
}

function throughFfi(FFI $library): int
{
    for ($total = $number = 0; $number < CALLS; $number++) {
        $total = $library->mix($total, $number);
    }
    return $total;
}

$library = isset($argv[1]) ? FFI::cdef('int64_t mix(int64_t total, int64_t number);', $argv[1]) : null;
$started = hrtime(true);
$total = $library ? throughFfi($library) : throughStub();
echo $total, ' ', (hrtime(true) - $started) / CALLS, "\n";
