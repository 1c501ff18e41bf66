<?php

declare(strict_types=1);

ini_set('memory_limit', '8M');
register_shutdown_function(fn() => print Cpp\reversed("\nnwod tuhs"));
Cpp\mapped(['a'], fn() => Rust\keep(['b'], fn() => C\fold(1, fn() => str_repeat('x', 10_000_000))));
echo 'not reached';
