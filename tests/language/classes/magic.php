<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Magic implements ArrayAccess
{
    public function __get($name)
    {
        return show("get $name") ? 1 : 0;
    }

    public function __set($name, $value)
    {
        show("set $name", $value);
    }

    public function __isset($name)
    {
        return (bool) show("isset $name");
    }

    public function __unset($name)
    {
        show("unset $name");
    }

    public function __call($name, $arguments)
    {
        return [$name, $arguments];
    }

    public static function __callStatic($name, $arguments)
    {
        return ["static $name", $arguments];
    }

    public function offsetExists($key): bool
    {
        return (bool) show('exists', $key);
    }

    public function offsetGet($key): mixed
    {
        return show(null, $key);
    }

    public function offsetSet($key, $value): void
    {
        show($key, $value);
    }

    public function offsetUnset($key): void
    {
        show('unset', $key);
    }
}

$magic = new Magic();
$magic->a++;
$magic->b .= 'x';
$magic->c ??= 2;
$magic[] = 1;
$magic['d'] ??= 2;
$magic['e']['f'] = 3;
unset($magic->g, $magic['h']);
show(empty($magic->i), isset($magic['j']['k']), $magic->call(1, k: 2), Magic::call(3), $magic->late(...)(4));
