<?php

// An interpreter for a stack machine, whose instructions are an enum.
// check-size: 100

declare(strict_types=1);

enum Op
{
    case Push;
    case Load;
    case Store;
    case Add;
    case Multiply;
    case Modulo;
    case Less;
    case JumpIf;
}

final class Machine
{
    private array $stack = [];
    private array $variables = [];

    public function run(array $program): array
    {
        $next = 0;
        while ($next < count($program)) {
            [$op, $operand] = $program[$next++];
            switch ($op) {
                case Op::Push:
                    $this->stack[] = $operand;
                    break;
                case Op::Load:
                    $this->stack[] = $this->variables[$operand] ?? 0;
                    break;
                case Op::Store:
                    $this->variables[$operand] = array_pop($this->stack);
                    break;
                case Op::JumpIf:
                    if (array_pop($this->stack)) {
                        $next = $operand;
                    }
                    break;
                default:
                    $right = array_pop($this->stack);
                    $left = array_pop($this->stack);
                    $this->stack[] = match ($op) {
                        Op::Add => $left + $right,
                        Op::Multiply => $left * $right,
                        Op::Modulo => $left % $right,
                        Op::Less => $left < $right,
                    };
            }
        }
        return $this->variables;
    }
}

function run(int $rounds): void
{
    echo json_encode((new Machine())->run([
        [Op::Load, 'sum'], [Op::Push, 31], [Op::Multiply, null], [Op::Load, 'i'], [Op::Add, null],
        [Op::Push, 1000003], [Op::Modulo, null], [Op::Store, 'sum'],
        [Op::Load, 'i'], [Op::Push, 1], [Op::Add, null], [Op::Store, 'i'],
        [Op::Load, 'i'], [Op::Push, $rounds], [Op::Less, null], [Op::JumpIf, 0],
    ])), "\n";
}

run((int) ($argv[1] ?? 600000));
