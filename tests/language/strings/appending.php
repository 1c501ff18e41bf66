<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function grow(string $text)
{
    $before = $text;
    $text .= $text;
    $text .= $text .= '!';
    $text = $text . '-' . $text;
    return [$before, $text];
}

class Changes
{
    public function __toString()
    {
        $GLOBALS['shared'] = 'changed';
        return 'object';
    }
}

show(grow(str_repeat('a', 2)));
$shared = 'start';
show("$shared{$GLOBALS['shared']}" . new Changes() . $shared);
