<?php

// @warns Fatal error

require __DIR__ . '/../support/helpers.inc';

register_shutdown_function(fn () => show(error_get_last()['line']));
$kept = new Noisy('never');
array_map(fn () => trigger_error('the end', E_USER_ERROR), [1]);
