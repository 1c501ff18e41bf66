<?php

// A recursive-descent parser that evaluates arithmetic as it reads it.
// check-size: 7

class Calculator
{
    private int $at = 0;

    public function __construct(private string $text)
    {
    }

    public function sum(): int
    {
        $value = $this->product();
        while (true) {
            if ($this->takes('+')) {
                $value += $this->product();
            } elseif ($this->takes('-')) {
                $value -= $this->product();
            } else {
                return $value % 1000003;
            }
        }
    }

    private function product(): int
    {
        $value = $this->factor();
        while ($this->takes('*')) {
            $value = $value * $this->factor() % 1000003;
        }
        return $value;
    }

    private function factor(): int
    {
        if ($this->takes('(')) {
            $value = $this->sum();
            return $this->takes(')') ? $value : throw new RuntimeException("a bracket is open at $this->at");
        }
        $start = $this->at;
        while (($char = $this->text[$this->at] ?? '') >= '0' && $char <= '9') {
            $this->at++;
        }
        return (int) substr($this->text, $start, $this->at - $start);
    }

    private function takes(string $sign): bool
    {
        if (($this->text[$this->at] ?? '') !== $sign) {
            return false;
        }
        $this->at++;
        return true;
    }
}

function expression(int $depth): string
{
    return $depth === 0
        ? (string) mt_rand(0, 999)
        : '(' . expression($depth - 1) . '+-*'[mt_rand(0, 2)] . expression($depth - 1) . ')';
}

$rounds = (int) ($argv[1] ?? 400);
mt_srand(9);
$texts = [expression(12), expression(11), expression(12)];
$checksum = 0;
for ($round = 0; $round < $rounds; $round++) {
    $checksum = ($checksum * 3 + (new Calculator($texts[$round % 3]))->sum()) % 1000003;
}
echo "checksum $checksum\n";
