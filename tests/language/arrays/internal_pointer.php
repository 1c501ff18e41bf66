<?php

// @runs

$list = ['a', 'b', 'c'];
var_dump(end($list), prev($list), reset($list), next($list), array_splice($list, 1));
