<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

$list = [1, 2, 3];
foreach ($list as $key => $value) {
    $list[] = $value;
}
foreach ($list as $key => &$value) {
    if ($key === 1) {
        unset($list[2]);
        $list[] = 'late';
    }
    $value .= '!';
}
foreach ($list as $value) {
}
show($list);

class Partly
{
    public $open = 1;
    public int $typed = 2;
    private $hidden = 3;

    public function all()
    {
        foreach ($this as $name => $value) {
            show($name, $value);
        }
    }
}

$object = new Partly();
$object->all();
attempt(function () use ($object) {
    foreach ($object as &$value) {
        $value = 'text';
    }
});
foreach (5 as $never) {
}

// Where the loop goes on depends on whether the result of array_splice is wanted.
foreach ([true, false] as $isWanted) {
    $list = range(0, 5);
    foreach ($list as &$item) {
        if (show($item) === 3 && count($list) === 6) {
            if ($isWanted) {
                show(array_splice($list, 1, 2));
            } else {
                array_splice($list, 1, 2);
            }
        }
    }
}
