<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function talk()
{
    try {
        show(yield 1, yield 'k' => 2, yield 10 => 3, yield);
    } catch (LogicException $error) {
        yield $error->getMessage();
    } finally {
        show('finally');
    }
    return 'result';
}

$generator = talk();
while ($generator->valid()) {
    show($generator->key(), $generator->current());
    $generator->send('sent');
}
show($generator->getReturn());
$generator = talk();
show($generator->throw(new LogicException('thrown')));
attempt(fn () => $generator->getReturn(), fn () => $generator->rewind());
unset($generator);
show('end');
