<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function overrides()
{
    try {
        try {
            return new Noisy('first');
        } finally {
            show('inner');
        }
    } finally {
        return 'second';
    }
}

function keeps()
{
    $value = 1;
    try {
        return $value;
    } finally {
        $value++;
    }
}

function chains()
{
    foreach ([1, 2] as $n) {
        try {
            if ($n === 1) {
                continue;
            }
            throw new LogicException('cause');
        } catch (TypeError | Missing) {
            echo 'wrong';
        } finally {
            $n === 2 && throw new RuntimeException('effect');
        }
    }
}

show(overrides(), keeps());
try {
    chains();
} catch (Exception $error) {
    show($error->getMessage(), $error->getPrevious()->getMessage());
}
attempt(fn () => throw new stdClass(), fn () => throw 1);
