<?php

declare(strict_types=1);

use App\GreetCommand;
use Symfony\Component\Console\Tester\CommandTester;

require __DIR__ . '/../vendor/autoload.php';

$tester = new CommandTester(new GreetCommand());
$status = $tester->execute(['name' => 'Ada']);

assert($status === 0);
assert($tester->getDisplay() === "Hello, Ada!\n");
