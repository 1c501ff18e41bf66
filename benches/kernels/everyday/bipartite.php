<?php

// Matches workers to jobs by augmenting paths, and colours a graph greedily.
// check-size: 60

declare(strict_types=1);

final class Matching
{
    /** @var array<int, int> */
    private array $workerOf = [];
    /** @var array<int, true> */
    private array $tried = [];

    /** @param list<list<int>> $jobsOf */
    public function __construct(private readonly array $jobsOf)
    {
    }

    public function size(): int
    {
        $size = 0;
        foreach (array_keys($this->jobsOf) as $worker) {
            $this->tried = [];
            if ($this->assign($worker)) {
                $size++;
            }
        }
        return $size;
    }

    private function assign(int $worker): bool
    {
        foreach ($this->jobsOf[$worker] as $job) {
            if (isset($this->tried[$job])) {
                continue;
            }
            $this->tried[$job] = true;
            if (!isset($this->workerOf[$job]) || $this->assign($this->workerOf[$job])) {
                $this->workerOf[$job] = $worker;
                return true;
            }
        }
        return false;
    }
}

function colours(array $neighbours): int
{
    $colourOf = array_fill(0, count($neighbours), -1);
    foreach ($neighbours as $node => $others) {
        $taken = 0;
        foreach ($others as $other) {
            if ($colourOf[$other] >= 0) {
                $taken |= 1 << $colourOf[$other];
            }
        }
        $colour = 0;
        while (($taken >> $colour) & 1) {
            $colour++;
        }
        $colourOf[$node] = $colour;
    }
    return max($colourOf) + 1;
}

function run(int $size): void
{
    $seed = 5;
    $total = 0;
    for ($round = 0; $round < 40; $round++) {
        $edges = [];
        for ($node = 0; $node < $size; $node++) {
            $targets = [];
            for ($edge = 0; $edge < 4; $edge++) {
                $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
                $targets[] = ($seed >> 8) % $size;
            }
            $edges[] = $targets;
        }
        $total += (new Matching($edges))->size() + colours($edges);
    }
    echo $total, "\n";
}

run((int) ($argv[1] ?? 1500));
