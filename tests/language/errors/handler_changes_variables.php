<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

set_error_handler(function ($level, $message, $file, $line) {
    echo "$message on line $line\n";
    $GLOBALS['list'] = $GLOBALS['text'] = 'replaced';
});
$list = [str_repeat('a', 2)];
$list['missing'] .= 'x';
show($list);
$text = str_repeat('b', 2);
show($text . $undefined, $text);
set_error_handler(fn ($level, $message) => throw new ErrorException($message));
attempt(fn () => $result = $nothing + show(1), fn () => [][0]);
