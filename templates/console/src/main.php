<?php

declare(strict_types=1);

use App\GreetCommand;
use Symfony\Component\Console\Application;

require __DIR__ . '/../vendor/autoload.php';

$application = new Application();
$application->add(new GreetCommand());
$application->run();
