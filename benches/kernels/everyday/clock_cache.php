<?php

// A cache of pages that evicts by the clock algorithm, in front of a slow store.
// check-size: 5000

declare(strict_types=1);

final class Page
{
    public bool $isReferenced = true;

    public function __construct(public readonly int $number, public readonly int $checksum)
    {
    }
}

final class Pool
{
    public int $misses = 0;
    private array $frames = [];
    private array $byNumber = [];
    private int $hand = 0;

    public function __construct(private readonly int $capacity, private readonly Closure $load)
    {
    }

    public function fetch(int $number): Page
    {
        if (isset($this->byNumber[$number])) {
            $page = $this->byNumber[$number];
            $page->isReferenced = true;
            return $page;
        }
        $this->misses++;
        $frame = count($this->frames) < $this->capacity ? count($this->frames) : $this->evict();
        return $this->frames[$frame] = $this->byNumber[$number] = new Page($number, ($this->load)($number));
    }

    private function evict(): int
    {
        while (true) {
            $this->hand = ($this->hand + 1) % $this->capacity;
            $page = $this->frames[$this->hand];
            if (!$page->isReferenced) {
                unset($this->byNumber[$page->number]);
                return $this->hand;
            }
            $page->isReferenced = false;
        }
    }
}

function run(int $requests): void
{
    $pool = new Pool(512, fn (int $number): int => $number * 2654435761 % 65521);
    $seed = 1;
    $sum = 0;
    for ($request = 0; $request < $requests; $request++) {
        $seed = $seed * 48271 % 2147483647;
        $number = ($seed % 10) < 8 ? ($seed >> 8) % 400 : ($seed >> 8) % 100000;
        $sum += $pool->fetch($number)->checksum;
    }
    echo $sum, ' ', $pool->misses, "\n";
}

run((int) ($argv[1] ?? 8000000));
