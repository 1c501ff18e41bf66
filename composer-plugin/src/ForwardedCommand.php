<?php

declare(strict_types=1);

namespace PhpAot\ComposerPlugin;

use Composer\Command\BaseCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;

/** `composer aot:NAME ARGS` is `php-aot NAME ARGS`. */
final class ForwardedCommand extends BaseCommand
{
    public function __construct(private readonly string $subcommand, string $description)
    {
        parent::__construct("aot:$subcommand");
        $this->setDescription($description);
        $this->setHelp("Takes the arguments that <info>php-aot $subcommand --help</info> lists.");
        $this->addArgument('arguments', InputArgument::IS_ARRAY, 'Passed on to php-aot');
        // Only php-aot knows its options.
        $this->ignoreValidationErrors();
    }

    protected function execute(InputInterface $input, OutputInterface $output): int
    {
        // Symfony's parser stops at the first option that it does not know, and drops `--`.
        $words = $_SERVER['argv'] ?? [];
        $afterName = array_slice($words, (int) array_search($input->getFirstArgument(), $words, true) + 1);

        return Tool::run($this->getIO(), $this->subcommand, self::withoutWorkingDir($afterName));
    }

    /**
     * Composer has entered that folder already.
     *
     * @param list<string> $words
     * @return list<string>
     */
    private static function withoutWorkingDir(array $words): array
    {
        $kept = [];
        while (($word = array_shift($words)) !== null) {
            if ($word === '--') {
                return [...$kept, $word, ...$words];
            }
            if ($word === '-d' || $word === '--working-dir') {
                array_shift($words);
            } elseif (!str_starts_with($word, '-d') && !str_starts_with($word, '--working-dir=')) {
                $kept[] = $word;
            }
        }

        return $kept;
    }
}
