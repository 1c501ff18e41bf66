<?php

// Allocating and freeing small objects beside one long-lived tree.
// check-size: 11

class Tree
{
    public ?Tree $left = null;
    public ?Tree $right = null;

    public function __construct(public int $label)
    {
    }

    public static function grow(int $depth, int $label): self
    {
        $tree = new self($label);
        if ($depth > 0) {
            $tree->left = self::grow($depth - 1, 2 * $label);
            $tree->right = self::grow($depth - 1, 2 * $label + 1);
        }
        return $tree;
    }

    public function weight(): int
    {
        $own = $this->label & 15;
        return $this->left === null ? $own : $own + $this->left->weight() + $this->right->weight();
    }
}

$maxDepth = (int) ($argv[1] ?? 16);
$keeper = Tree::grow($maxDepth, 1);
for ($depth = 4; $depth <= $maxDepth; $depth += 4) {
    $count = 1 << ($maxDepth - $depth + 3);
    $weight = 0;
    for ($i = 0; $i < $count; $i++) {
        $weight += Tree::grow($depth, $i)->weight();
    }
    echo "$count trees of depth $depth weigh $weight\n";
}
echo "the kept tree weighs {$keeper->weight()}\n";
