<?php

// @runs

// An optimised loop reads an element or a property once, unless something in between may have changed it.

require __DIR__ . '/../support/helpers.inc';

function aliased(&$first, &$second, $rounds)
{
    $sum = 0;
    for ($i = 0; $i < $rounds; $i++) {
        $sum += $first[0][1] * $first[0][1];
        $second[0][1] = $i + 1;
        $sum += $first[0][1] + ($i % 2 ? $first[0][0] : 0) + $first[0][0];
        $second = [[$sum % 7, $i]];
        $sum += $first[0][0];
    }
    return $sum;
}

$grid = [[1, 2]];
$other = $grid;
show(aliased($grid, $other, 9), aliased($grid, $grid, 9));

function throughReference(array $list, &$element)
{
    $sum = 0;
    for ($i = 0; $i < 5; $i++) {
        $sum += $list[0];
        $element = $i * 10;
        $sum += $list[0];
    }
    return $sum;
}

$cell = 1;
show(throughReference([&$cell], $cell));

final class Stack
{
    public int $depth = 0;
    private array $items = [1, 2];

    public function churn(self $other)
    {
        $sum = 0;
        for ($i = 0; $i < 6; $i++) {
            $sum += $this->depth + $this->items[0];
            $other->depth += 2;
            $before = $this->items;
            $this->items[] = array_push($this->items, $i);
            $sum += $this->depth + array_pop($this->items) + count($before) * count($this->items);
        }
        return [$sum, $this->items];
    }
}

$stack = new Stack();
show($stack->churn($stack), (clone $stack)->churn($stack), $stack->churn(new Stack()));

function shifted(string $text)
{
    $seen = [];
    for ($i = 0; $i < strlen($text); $i++) {
        $seen[] = $i % 2 ? $text : isset($counts[$text]);
        $counts[$text] = 1;
        if ($text[$i] >= 'a' && $text[$i] <= 'y') {
            $seen[] = $text[$i] = chr(ord($text[$i]) + 1);
        }
    }
    return [$text, $seen, $counts];
}

show(shifted("az9b\xe9c"));

enum Suit
{
    case Hearts;
    case Spades;
}

foreach ([Suit::Hearts, Suit::Spades, new stdClass()] as $suit) {
    show(Suit::Hearts == $suit, Suit::Hearts != $suit, Suit::Hearts < $suit, Suit::Hearts <= $suit);
}

final class Memo
{
    public int $hits = 0;
    public array $known = ['a' => 1, 'b' => null, 'c' => 'three'];

    public function total(array $keys)
    {
        $all = '';
        foreach ($keys as $key) {
            if (isset($this->known[$key])) {
                $all .= $this->hits + $this->hits++ + $this->hits . $this->known[$key];
            } else {
                $all .= @$this->known[$key] ?? '-';
                $all .= $this->known[$key];
            }
        }
        return $all;
    }

    public function either($key)
    {
        return $this->known[$key] ?? $this->known[$key];
    }
}

$memo = new Memo();
show($memo->total(['a', 'b', 'c', 'd', 'a']), array_map($memo->either(...), ['a', 'b', 'c', 'd']));
