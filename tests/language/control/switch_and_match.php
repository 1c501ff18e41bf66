<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function choose($value)
{
    switch ($value) {
        case 0:
            echo 'zero ';
            // no break
        case 'a':
            return 'a';
        default:
            echo 'default ';
            // no break
        case 1:
            break;
        case show('1e1'):
            return 'ten';
    }
    return match ($value) {
        1, 2 => 'small',
        '1' => 'text',
    };
}

foreach ([0, '0', null, 1, '1', 1.0, 10, 'b', [], true, new stdClass()] as $value) {
    attempt(fn () => choose($value));
}

function warnsForEachCase($subject)
{
    if ($subject === null) {
        unset($subject);
    }
    switch ($subject) {
        case 5:
        case 6:
        case 1:
        case 7:
            echo "found\n";
    }
}

warnsForEachCase(null);
warnsForEachCase(new stdClass());

echo match ($neverSet) {
    1, 'two' => 'listed',
    default => 'warned once',
};

$referenced = 63;
attempt(
    fn () => match ($referenced) {
        1, 2 => 'by value',
    },
    function () use (&$referenced) {
        return match ($referenced) {
            1, 2 => 'by reference',
        };
    },
);
