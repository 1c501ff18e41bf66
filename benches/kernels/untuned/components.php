<?php

// A random directed graph: its strongly connected components, and a union-find over its edges.
// check-size: 1009

declare(strict_types=1);

final class DisjointSets
{
    /** @var list<int> */
    private array $parent;
    public int $count;

    public function __construct(int $size)
    {
        $this->parent = range(0, $size - 1);
        $this->count = $size;
    }

    public function find(int $node): int
    {
        while ($this->parent[$node] !== $node) {
            $this->parent[$node] = $this->parent[$this->parent[$node]];
            $node = $this->parent[$node];
        }
        return $node;
    }

    public function join(int $left, int $right): void
    {
        $left = $this->find($left);
        $right = $this->find($right);
        if ($left !== $right) {
            $this->parent[$left] = $right;
            $this->count--;
        }
    }
}

/** Returns the nodes that a search from `$start` reaches first, in the order in which it leaves them. */
function search(array $edges, int $start, array &$seen): array
{
    $finished = [];
    $stack = [[$start, 0]];
    $seen[$start] = true;
    while ($stack) {
        [$node, $next] = array_pop($stack);
        if ($next === count($edges[$node])) {
            $finished[] = $node;
            continue;
        }
        $stack[] = [$node, $next + 1];
        $target = $edges[$node][$next];
        if (!$seen[$target]) {
            $seen[$target] = true;
            $stack[] = [$target, 0];
        }
    }
    return $finished;
}

function strong_components(array $edges, array $reversed): int
{
    $order = [];
    $seen = array_fill(0, count($edges), false);
    foreach (array_keys($edges) as $node) {
        if (!$seen[$node]) {
            foreach (search($edges, $node, $seen) as $finished) {
                $order[] = $finished;
            }
        }
    }
    $count = 0;
    $seen = array_fill(0, count($edges), false);
    foreach (array_reverse($order) as $node) {
        if (!$seen[$node]) {
            search($reversed, $node, $seen);
            $count++;
        }
    }
    return $count;
}

$size = (int) ($argv[1] ?? 6000);
$seed = 5;
$strong = $weak = 0;
for ($round = 0; $round < 120; $round++) {
    $edges = $reversed = array_fill(0, $size, []);
    $sets = new DisjointSets($size);
    for ($i = 0; $i < 2 * $size; $i++) {
        $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
        $from = ($seed >> 8) % $size;
        $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
        $to = ($seed >> 8) % $size;
        $edges[$from][] = $to;
        $reversed[$to][] = $from;
        $sets->join($from, $to);
    }
    $strong += strong_components($edges, $reversed);
    $weak += $sets->count;
}
echo "strong $strong\nweak $weak\n";
