<?php

declare(strict_types=1);

namespace Shop;

use Twig\Extension\AbstractExtension;
use Twig\TwigFilter;
use Twig\TwigFunction;

final class ShopExtension extends AbstractExtension
{
    public function getFilters(): array
    {
        return [new TwigFilter('money', $this->money(...))];
    }

    public function getFunctions(): array
    {
        return [
            new TwigFunction('path', fn (string $route, array $query = []) => "/$route?" . http_build_query($query)),
        ];
    }

    private function money(int $cents, string $symbol = '€'): string
    {
        return $symbol . number_format($cents / 100, 2);
    }
}
