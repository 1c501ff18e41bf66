<?php

declare(strict_types=1);

namespace PhpAot\ComposerPlugin;

use Composer\Composer;
use Composer\IO\IOInterface;
use Composer\Plugin\Capability\CommandProvider;
use Composer\Plugin\Capable;
use Composer\Plugin\PluginInterface;

final class Plugin implements PluginInterface, Capable
{
    private ?AutomaticBuild $automaticBuild = null;

    public function activate(Composer $composer, IOInterface $io): void
    {
        $this->automaticBuild = new AutomaticBuild();
        $composer->getEventDispatcher()->addSubscriber($this->automaticBuild);
    }

    public function deactivate(Composer $composer, IOInterface $io): void
    {
        if ($this->automaticBuild !== null) {
            $composer->getEventDispatcher()->removeListener($this->automaticBuild);
        }
    }

    public function uninstall(Composer $composer, IOInterface $io): void
    {
    }

    /** @return array<string, string> */
    public function getCapabilities(): array
    {
        return [CommandProvider::class => Commands::class];
    }
}
