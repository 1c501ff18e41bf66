<?php

// @runs

namespace Library;

$object = new \stdClass();
$list = [];
$calls = [
    fn () => strlen($list),
    fn () => \strlen($list),
    fn () => count($object),
    fn () => sizeof($object),
    fn () => \count($object),
    fn () => get_class($list),
    fn () => \get_class($list),
    fn () => array_key_exists($object, $list),
    fn () => \array_key_exists($object, $list),
];
foreach ($calls as $call) {
    try {
        $call();
    } catch (\TypeError $error) {
        echo $error->getTrace()[0]['function'], ': ', $error->getMessage(), "\n";
    }
}
