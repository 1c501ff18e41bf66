<?php

declare(strict_types=1);

namespace Shop;

#[\PhpAot\Export]
final class Cart
{
    private array $prices = [];

    public function __construct(private string $owner) {}

    public function __destruct()
    {
        echo "{$this->owner} leaves\n";
    }

    public static function find(string $owner): ?self
    {
        return $owner === '' ? null : new self($owner);
    }

    /** @param list<float> $prices */
    public function add(array $prices): void
    {
        $this->prices = [...$this->prices, ...$prices];
    }

    public function total(?Cart $with): float
    {
        return array_sum(array_map(fn($price) => $price, $this->prices)) + ($with?->total(null) ?? 0);
    }

    public function delete(): void
    {
        $this->prices = [];
    }
}
