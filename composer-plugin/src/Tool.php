<?php

declare(strict_types=1);

namespace PhpAot\ComposerPlugin;

use Composer\IO\IOInterface;
use RuntimeException;
use Symfony\Component\Process\ExecutableFinder;

/** Finds the php-aot binary, and runs it. */
final class Tool
{
    /** A shell's status for a command that it cannot find. */
    private const NOT_FOUND = 127;
    private const POLL_MICROSECONDS = 10_000;

    /**
     * @param list<string> $arguments
     * @return int the exit status, as a shell gives it
     */
    public static function run(IOInterface $io, string $subcommand, array $arguments): int
    {
        $binary = self::find($io);
        if ($binary === null) {
            return self::NOT_FOUND;
        }
        // This is how Symfony tells other programs of --quiet.
        $quiet = getenv('SHELL_VERBOSITY') === '-1' ? ['--quiet'] : [];

        return self::wait([$binary, ...$quiet, $subcommand, ...$arguments]);
    }

    private static function find(IOInterface $io): ?string
    {
        $named = (string) getenv('PHP_AOT_BINARY');
        $binary = $named === '' ? (new ExecutableFinder())->find('php-aot') : $named;
        if ($binary !== null && is_file($binary) && is_executable($binary)) {
            return $binary;
        }
        $io->writeError([
            $named === '' ? 'error: php-aot is not on PATH' : "error: PHP_AOT_BINARY is $named, which is no program",
            'hint: install it with `cargo install --locked --path cli` in a checkout of php-aot',
            'hint: or set PHP_AOT_BINARY to the path of the binary',
        ], true, IOInterface::QUIET);

        return null;
    }

    /**
     * Composer's own executor would set a time limit, and stand between the program and its input and output.
     *
     * @param non-empty-list<string> $command
     */
    private static function wait(array $command): int
    {
        $pipes = [];
        $process = proc_open($command, [], $pipes);
        if ($process === false) {
            throw new RuntimeException("cannot start $command[0]");
        }
        // proc_close() would not tell a signal from an exit status.
        do {
            usleep(self::POLL_MICROSECONDS);
            $state = proc_get_status($process);
        } while ($state['running']);

        return $state['signaled'] ? 128 + $state['termsig'] : $state['exitcode'];
    }
}
