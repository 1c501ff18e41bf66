<?php

// Dijkstra's algorithm on adjacency lists, with a binary heap in a class.
// check-size: 301

final class Heap
{
    private array $costs = [];
    private array $nodes = [];
    private int $size = 0;

    public function isEmpty(): bool
    {
        return $this->size === 0;
    }

    public function push(int $cost, int $node): void
    {
        for ($at = $this->size++; $at > 0 && $this->costs[$up = ($at - 1) >> 1] > $cost; $at = $up) {
            $this->costs[$at] = $this->costs[$up];
            $this->nodes[$at] = $this->nodes[$up];
        }
        $this->costs[$at] = $cost;
        $this->nodes[$at] = $node;
    }

    public function pop(): array
    {
        $top = [$this->costs[0], $this->nodes[0]];
        $cost = $this->costs[--$this->size];
        $node = $this->nodes[$this->size];
        for ($at = 0; ($child = 2 * $at + 1) < $this->size; $at = $child) {
            if ($child + 1 < $this->size && $this->costs[$child + 1] < $this->costs[$child]) {
                $child++;
            }
            if ($this->costs[$child] >= $cost) {
                break;
            }
            $this->costs[$at] = $this->costs[$child];
            $this->nodes[$at] = $this->nodes[$child];
        }
        $this->costs[$at] = $cost;
        $this->nodes[$at] = $node;
        return $top;
    }
}

function distances(array $edges, int $start): array
{
    $best = array_fill(0, count($edges), PHP_INT_MAX);
    $best[$start] = 0;
    $heap = new Heap();
    $heap->push(0, $start);
    while (!$heap->isEmpty()) {
        [$cost, $node] = $heap->pop();
        if ($cost > $best[$node]) {
            continue;
        }
        foreach ($edges[$node] as [$next, $length]) {
            if ($cost + $length < $best[$next]) {
                $best[$next] = $cost + $length;
                $heap->push($cost + $length, $next);
            }
        }
    }
    return $best;
}

$count = (int) ($argv[1] ?? 3000);
mt_srand(5);
$edges = [];
for ($node = 0; $node < $count; $node++) {
    $edges[$node][] = [($node + 1) % $count, 1000];
    for ($i = 0; $i < 5; $i++) {
        $edges[$node][] = [mt_rand(0, $count - 1), mt_rand(1, 100)];
    }
}
$total = 0;
for ($start = 0; $start < 250; $start++) {
    $total += array_sum(distances($edges, $start));
}
echo "total $total\n";
