<?php

declare(strict_types=1);

namespace PhpAot\ComposerPlugin;

use Composer\EventDispatcher\EventSubscriberInterface;
use Composer\EventDispatcher\ScriptExecutionException;
use Composer\Script\Event;
use Composer\Script\ScriptEvents;
use UnexpectedValueException;

/** The build after `install` and `update` that `extra.php-aot.build` asks for. */
final class AutomaticBuild implements EventSubscriberInterface
{
    /** The project's scripts have 0, and may write files that the program needs. */
    private const AFTER_SCRIPTS = -100;

    /** False after --no-install, --download-only and --no-autoloader, which a build would undo. */
    private bool $isVendorComplete = false;

    /** @return array<string, string|array{string, int}> */
    public static function getSubscribedEvents(): array
    {
        return [
            ScriptEvents::POST_AUTOLOAD_DUMP => 'noteAutoloader',
            ScriptEvents::POST_INSTALL_CMD => ['build', self::AFTER_SCRIPTS],
            ScriptEvents::POST_UPDATE_CMD => ['build', self::AFTER_SCRIPTS],
        ];
    }

    public function noteAutoloader(): void
    {
        $this->isVendorComplete = true;
    }

    public function build(Event $event): void
    {
        $composer = $event->getComposer();
        $arguments = self::arguments($composer->getPackage()->getExtra()['php-aot'] ?? []);
        // If php-aot started this Composer, it goes on to build, or was not asked to.
        if ($arguments === null || !$this->isVendorComplete || getenv('PHP_AOT_HANDED_OVER')) {
            return;
        }
        // Composer leaves an unchanged file alone, and a build would install again if this one looked old.
        touch((string) $composer->getConfig()->get('vendor-dir') . '/composer/installed.json');

        $status = Tool::run($event->getIO(), 'build', $arguments);
        if ($status !== 0) {
            // Composer exits with this code, and adds nothing to what php-aot has said.
            throw new ScriptExecutionException('php-aot build failed', $status);
        }
    }

    /** @return list<string>|null the arguments of the build, if one is asked for */
    private static function arguments(mixed $settings): ?array
    {
        $isKnown = is_array($settings) && array_diff(array_keys($settings), ['build', 'native']) === [];
        $build = $isKnown ? $settings['build'] ?? false : null;
        if (is_bool($build)) {
            return $build ? [] : null;
        }
        $words = is_array($build) ? array_values(array_filter($build, is_string(...))) : [];
        if ($words !== $build) {
            throw new UnexpectedValueException(
                'extra.php-aot must be {"build": true}, or list the arguments, as in {"build": ["--release"]}'
            );
        }

        return $words;
    }
}
