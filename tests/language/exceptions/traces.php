<?php

// @warns Uncaught Exception: deep

class Service
{
    public static function start(...$arguments)
    {
        (new self())->step(
            1.5,
            'a long piece of text, cut short',
            $arguments,
        );
    }

    private function step($number, $text, $list)
    {
        array_map(function ($item) {
            debug_print_backtrace();
            throw new Exception('deep');
        }, $list);
    }
}

Service::start(null, new stdClass());
