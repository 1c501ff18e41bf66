<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function &element(array &$list, $key)
{
    return $list[$key];
}

function &notAVariable()
{
    return 1 + 1;
}

function set(&$target, &...$more)
{
    $target = $more[0] = 'set';
}

$list = [];
$alias = &element($list, 'k');
$alias = 1;
$copy = element($list, 'k');
$copy++;
$object = new stdClass();
set($object->a['b'], $list['new']);
$object->c = &$alias;
$alias++;
unset($alias);
$two = &notAVariable();
$made = &ucfirst('x' . $two);
set(notAVariable(), $two);
show($list, $object, $copy, $two, $made);
attempt(fn () => ('set')(1));

$pair = [1, 2];
set([&$first] = $pair);
$byValue = static fn ($value) => $value;
var_dump($pair, $first, $byValue([&$second] = $others), $others);

attempt(
    function () {
        $list[$undefined] = &$undefined;
        return $list;
    },
    function ($self = false) {
        $self[0] = &$self;
        return count($self);
    },
);
