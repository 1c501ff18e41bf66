<?php

// A recursive-descent JSON parser, and a printer for its result.
// check-size: 3

declare(strict_types=1);

final class Parser
{
    private int $position = 0;

    public function __construct(
        private readonly string $text,
    ) {
    }

    public function value(): mixed
    {
        $this->skipBlanks();
        $char = $this->text[$this->position];
        return match (true) {
            $char === '{' => $this->members(),
            $char === '[' => $this->elements(),
            $char === '"' => $this->string(),
            str_contains('-0123456789', $char) => $this->number(),
            default => $this->word(),
        };
    }

    private function skipBlanks(): void
    {
        while (in_array($this->text[$this->position] ?? '', [' ', "\n", "\t"], true)) {
            $this->position++;
        }
    }

    private function accept(string $char): bool
    {
        $this->skipBlanks();
        if ($this->text[$this->position] !== $char) {
            return false;
        }
        $this->position++;
        return true;
    }

    private function members(): array
    {
        $this->position++;
        $members = [];
        while (!$this->accept('}')) {
            $name = $this->string();
            $this->accept(':');
            $members[$name] = $this->value();
            $this->accept(',');
        }
        return $members;
    }

    private function elements(): array
    {
        $this->position++;
        $elements = [];
        while (!$this->accept(']')) {
            $elements[] = $this->value();
            $this->accept(',');
        }
        return $elements;
    }

    private function string(): string
    {
        $result = '';
        $this->position++;
        while (($char = $this->text[$this->position++]) !== '"') {
            $result .= $char === '\\' ? $this->text[$this->position++] : $char;
        }
        return $result;
    }

    private function number(): int|float
    {
        $start = $this->position;
        while (strpos('+-0123456789.eE', $this->text[$this->position]) !== false) {
            $this->position++;
        }
        $digits = substr($this->text, $start, $this->position - $start);
        return str_contains($digits, '.') ? (float) $digits : (int) $digits;
    }

    private function word(): ?bool
    {
        foreach (['true' => true, 'false' => false, 'null' => null] as $word => $value) {
            if (substr($this->text, $this->position, strlen($word)) === $word) {
                $this->position += strlen($word);
                return $value;
            }
        }
        throw new UnexpectedValueException("No value at $this->position");
    }
}

function printed(mixed $value): string
{
    if (!is_array($value)) {
        return is_string($value) ? '"' . $value . '"' : (string) $value;
    }
    $parts = [];
    foreach ($value as $key => $element) {
        $parts[] = (is_int($key) ? '' : $key . ': ') . printed($element);
    }
    return '(' . implode(', ', $parts) . ')';
}

function run(int $rounds): void
{
    $users = [];
    for ($id = 0; $id < 1000; $id++) {
        $users[] = [
            'id' => $id,
            'name' => "user \"$id\"",
            'score' => $id / 8,
            'tags' => ['a', 'bc', ($id % 2) === 0],
            'boss' => null,
        ];
    }
    $text = json_encode($users, JSON_PRETTY_PRINT);
    $length = 0;
    for ($round = 0; $round < $rounds; $round++) {
        $length += strlen(printed((new Parser($text))->value()));
    }
    echo $length, "\n";
}

run((int) ($argv[1] ?? 60));
