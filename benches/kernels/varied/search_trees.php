<?php

// An AVL tree and a trie.
// check-size: 1000

declare(strict_types=1);

class Node
{
    public ?Node $left = null;
    public ?Node $right = null;
    public int $height = 1;

    public function __construct(public int $key)
    {
    }
}

class Tree
{
    public ?Node $root = null;

    public function add(int $key): void
    {
        $this->root = $this->insert($this->root, $key);
    }

    public function has(int $key): bool
    {
        $node = $this->root;
        while ($node !== null && $node->key !== $key) {
            $node = $key < $node->key ? $node->left : $node->right;
        }
        return $node !== null;
    }

    private function insert(?Node $node, int $key): Node
    {
        if ($node === null) {
            return new Node($key);
        }
        if ($key < $node->key) {
            $node->left = $this->insert($node->left, $key);
        } elseif ($key > $node->key) {
            $node->right = $this->insert($node->right, $key);
        }
        $this->measure($node);
        if ($this->lean($node) > 1) {
            if ($this->lean($node->left) < 0) {
                $node->left = $this->turnLeft($node->left);
            }
            return $this->turnRight($node);
        }
        if ($this->lean($node) < -1) {
            if ($this->lean($node->right) > 0) {
                $node->right = $this->turnRight($node->right);
            }
            return $this->turnLeft($node);
        }
        return $node;
    }

    private function measure(Node $node): void
    {
        $node->height = 1 + max($node->left?->height ?? 0, $node->right?->height ?? 0);
    }

    private function lean(Node $node): int
    {
        return ($node->left?->height ?? 0) - ($node->right?->height ?? 0);
    }

    private function turnLeft(Node $node): Node
    {
        $top = $node->right;
        $node->right = $top->left;
        $top->left = $node;
        $this->measure($node);
        $this->measure($top);
        return $top;
    }

    private function turnRight(Node $node): Node
    {
        $top = $node->left;
        $node->left = $top->right;
        $top->right = $node;
        $this->measure($node);
        $this->measure($top);
        return $top;
    }
}

class Trie
{
    /** @var array<string, Trie> */
    private array $children = [];
    private int $count = 0;

    public function add(string $word): int
    {
        $node = $this;
        foreach (str_split($word) as $letter) {
            $node = $node->children[$letter] ??= new self();
        }
        return ++$node->count;
    }
}

function run(int $count): void
{
    $tree = new Tree();
    $trie = new Trie();
    $found = 0;
    for ($i = 0; $i < $count; $i++) {
        $key = ($i * 7919) % 50021;
        $tree->add($key);
        $found += (int) $tree->has($key + 1) + $trie->add(strtr((string) $key, '0123456789', 'abcdefghij'));
    }
    echo $found, ' ', $tree->root->height, "\n";
}

run((int) ($argv[1] ?? 120000));
