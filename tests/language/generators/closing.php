<?php

// @runs

function guarded()
{
    try {
        try {
            yield 1;
            echo "not reached\n";
        } catch (Throwable) {
            echo "not caught\n";
        } finally {
            echo "inner\n";
        }
    } finally {
        echo "outer\n";
    }
    echo "not reached\n";
}

function interrupted()
{
    try {
        throw new Exception('dropped');
    } finally {
        yield;
    }
}

guarded();
guarded()->current();
interrupted()->current();
echo "done\n";
