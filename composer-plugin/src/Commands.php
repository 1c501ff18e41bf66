<?php

declare(strict_types=1);

namespace PhpAot\ComposerPlugin;

use Composer\Plugin\Capability\CommandProvider;

final class Commands implements CommandProvider
{
    /** @return list<ForwardedCommand> */
    public function getCommands(): array
    {
        return [
            new ForwardedCommand('build', 'Compiles the project to a native executable'),
            new ForwardedCommand('run', 'Compiles the project, and runs it'),
            new ForwardedCommand('publish', 'Makes an executable that runs anywhere, or publishes a library'),
        ];
    }
}
