<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

$flag = true;
attempt(
    fn () => ([] + []) * !$flag,
    fn () => !$flag * ([] + []),
    fn () => (true + null) & (array) $flag,
);
