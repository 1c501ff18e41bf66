<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function scope(int $number)
{
    $name = 'number';
    $$name = 'now text';
    ${'odd name'} = 1;
    extract(['added' => 2, 'name' => 'added']);
    unset($$name);
    show($number, compact('number', ['name', 'added']));
    eval('$number = [$number]; $evaluated = true;');
    show(include __DIR__ . '/shares_scope.inc');
    return get_defined_vars();
}

show(scope(1));
