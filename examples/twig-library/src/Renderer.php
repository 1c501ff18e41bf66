<?php

declare(strict_types=1);

namespace Example;

use PhpAot\Export;
use Twig\Environment;
use Twig\Loader\FilesystemLoader;

#[Export]
final class Renderer
{
    private Environment $twig;

    public function __construct()
    {
        // The library carries this folder.
        $this->twig = new Environment(new FilesystemLoader(__DIR__ . '/../templates'));
    }

    /** @param string $variables a JSON object */
    public function render(string $template, string $variables): string
    {
        return $this->twig->render($template, (array) json_decode($variables, true, flags: JSON_THROW_ON_ERROR));
    }
}
