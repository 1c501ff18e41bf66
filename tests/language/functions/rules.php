<?php

// @runs

namespace {
    require __DIR__ . '/../support/helpers.inc';

    function parts($text, $start, $length)
    {
        attempt(
            fn () => [substr($text, $start, $length) === 'bc', 'bc' !== substr($text, $start)],
            fn () => substr($text, $start) === '',
            fn () => [(int) substr($text, $start), (int) substr($text, $start, $length)],
            fn () => explode($length, $text)[0],
            fn () => explode('b', $text)[1],
            fn () => sprintf('<%s|%d|%s>', $text, $start, $length) . sprintf('%d', $text),
        );
    }

    foreach (['abc', '', 'a12', '-7b', ' 12', '1e3', 'a99999999999999999999', null, 12, 1.5, []] as $text) {
        foreach ([[1, 2], [-2, null], [0, -1], [9, 'b'], ['1', ''], [PHP_INT_MIN, PHP_INT_MIN]] as [$start, $length]) {
            parts($text, $start, $length);
        }
    }

    foreach (['a', 'A', '1', 1, 1.0, '', 0, null, true, [], '1e0'] as $value) {
        show(in_array($value, ['a', 1], true), in_array($value, ['1', 2], true));
        show(in_array($value, ['a', '']), in_array($value, ['1']));
    }

    show(function_exists('strlen'), function_exists('later'), is_callable('STRLEN'), extension_loaded('Core'));
    show(class_exists('ArrayObject'), class_exists('Countable'));
    show(interface_exists('Countable'), interface_exists('stdClass'));
    show(method_exists('ArrayObject', 'COUNT'), method_exists('ArrayObject', 'none'));
    show(defined('PHP_EOL'), defined('php_eol'));
    show(dirname(__FILE__) === __DIR__, strlen('é'), count([1, [2]]), ord('é'), abs(microtime(true) - time()) < 60);
    show(min(0.0, -0.0), max(NAN, 1.0), min(1.0, NAN), max(1.5, 2.5), min(1, '1'), max(1.0, 1));
    show((fn ($a = 1) => func_num_args())(), (fn () => func_num_args())(1, 2));

    spl_autoload_register(fn ($name) => show("loading $name"));
    show(class_exists('Missing'), method_exists('Missing', 'run'));

    if (!function_exists('strlen')) {
        function never_declared()
        {
            return fn () => 1;
        }
    }
    if (!function_exists('later')) {
        function later()
        {
            return new class () {
                public function name()
                {
                    return 'declared';
                }
            };
        }
    }
    show(function_exists('never_declared'), function_exists('later'), later()->name());
}

namespace Shadowed {
    function substr(&$text, $start)
    {
        return $text = 'bc';
    }

    function function_exists($name)
    {
        return 'mine';
    }

    $text = 'xyz';
    show(substr($text, 1) === 'bc', $text, function_exists('strlen'), explode('c', $text)[0]);
}
