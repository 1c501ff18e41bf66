<?php

// @runs

$list = ['k' => 'key', 1 => 'one', -1 => 'minus', '01' => 'padded'];
$object = (object) ['p' => 'property', 'inner' => (object) ['q' => 1.0]];
$name = 'list';
echo "$list[k] $list[1] $list[-1] $list[01] {$list['k']} $object->p {$object->inner->q} {${$name}[1]}\n";
echo "\x41\101\u{1F600}\e\q\$name \{$name} ??/ \0 */ \"\\\n", '\n\'', "\n";
echo <<<TEXT
      indented $name
    \t"quoted" {$list[1]}

    TEXT . <<<'RAW'
    $raw \n
    RAW;
echo "$missing $list\n";
