<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

show(0b101, 0o17, 017, 0xFF, 1_000, .5e1, 9223372036854775808, -9223372036854775808);
show(0xFFFFFFFFFFFFFFFFF, 0777777777777777777777777);
show(0b11111111111111111111111111111111111111111111111111111111111111111);
show(-2 ** 2, 1 + 2 . '3', 7 <=> 3 + 4, !0 * 5, 1 ?: 2 ?: 3, null ?? null ?? 3);
$a = true and false;
print 'p' and show($a);
