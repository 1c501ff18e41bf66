<?php

// Runs the script that its first argument names, so that one executable serves every test.

declare(strict_types=1);

$argv = $_SERVER['argv'] = array_slice($argv, 1);
$argc = $_SERVER['argc'] = count($argv);
$_SERVER['SCRIPT_FILENAME'] = $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = $argv[0];

require $argv[0];
