<?php

declare(strict_types=1);

namespace App;

use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;

final class GreetCommand extends Command
{
    protected function configure(): void
    {
        $this->setName('greet');
        $this->setDescription('Says hello');
        $this->addArgument('name', InputArgument::OPTIONAL, 'Whom to greet', 'world');
    }

    protected function execute(InputInterface $input, OutputInterface $output): int
    {
        $name = (string) $input->getArgument('name');
        $output->writeln("Hello, {$name}!", OutputInterface::OUTPUT_RAW);

        return Command::SUCCESS;
    }
}
