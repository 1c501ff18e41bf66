<?php

// A tree-walking interpreter: polymorphic method calls through an interface.
// check-size: 1201

declare(strict_types=1);

namespace Kernels\Ast;

final class Frame
{
    /** @var list<int> */
    public array $slots = [0, 0, 0, 0];
}

interface Node
{
    public function evaluate(Frame $frame): int;
}

final class Literal implements Node
{
    public function __construct(private readonly int $value)
    {
    }

    public function evaluate(Frame $frame): int
    {
        return $this->value;
    }
}

final class Load implements Node
{
    public function __construct(private readonly int $slot)
    {
    }

    public function evaluate(Frame $frame): int
    {
        return $frame->slots[$this->slot];
    }
}

final class Store implements Node
{
    public function __construct(private readonly int $slot, private readonly Node $value)
    {
    }

    public function evaluate(Frame $frame): int
    {
        return $frame->slots[$this->slot] = $this->value->evaluate($frame);
    }
}

abstract class Binary implements Node
{
    public function __construct(protected Node $left, protected Node $right)
    {
    }

    abstract protected function apply(int $a, int $b): int;

    public function evaluate(Frame $frame): int
    {
        return $this->apply($this->left->evaluate($frame), $this->right->evaluate($frame));
    }
}

final class Add extends Binary
{
    protected function apply(int $a, int $b): int
    {
        return $a + $b;
    }
}

final class Multiply extends Binary
{
    protected function apply(int $a, int $b): int
    {
        return $a * $b;
    }
}

final class Divide extends Binary
{
    protected function apply(int $a, int $b): int
    {
        return intdiv($a, $b);
    }
}

final class Remainder extends Binary
{
    protected function apply(int $a, int $b): int
    {
        return $a % $b;
    }
}

final class Less extends Binary
{
    protected function apply(int $a, int $b): int
    {
        return $a < $b ? 1 : 0;
    }
}

final class Branch implements Node
{
    public function __construct(private Node $condition, private Node $then, private Node $otherwise)
    {
    }

    public function evaluate(Frame $frame): int
    {
        return ($this->condition->evaluate($frame) !== 0 ? $this->then : $this->otherwise)->evaluate($frame);
    }
}

final class Loop implements Node
{
    /** @var list<Node> */
    private array $body;

    public function __construct(private Node $condition, Node ...$body)
    {
        $this->body = $body;
    }

    public function evaluate(Frame $frame): int
    {
        $last = 0;
        while ($this->condition->evaluate($frame) !== 0) {
            foreach ($this->body as $statement) {
                $last = $statement->evaluate($frame);
            }
        }
        return $last;
    }
}

const START = 0;
const VALUE = 1;
const STEPS = 2;
const PEAK = 3;

// The interpreted program follows the Collatz sequence of every number up to the limit.
function collatz(int $limit): Node
{
    return new Loop(
        new Less(new Load(START), new Literal($limit)),
        new Store(VALUE, new Store(START, new Add(new Load(START), new Literal(1)))),
        new Loop(
            new Less(new Literal(1), new Load(VALUE)),
            new Store(VALUE, new Branch(
                new Remainder(new Load(VALUE), new Literal(2)),
                new Add(new Multiply(new Load(VALUE), new Literal(3)), new Literal(1)),
                new Divide(new Load(VALUE), new Literal(2)),
            )),
            new Branch(new Less(new Load(PEAK), new Load(VALUE)), new Store(PEAK, new Load(VALUE)), new Literal(0)),
            new Store(STEPS, new Add(new Load(STEPS), new Literal(1))),
        ),
    );
}

$frame = new Frame();
collatz((int) ($argv[1] ?? 15000))->evaluate($frame);
printf("steps %d\npeak %d\n", $frame->slots[STEPS], $frame->slots[PEAK]);
