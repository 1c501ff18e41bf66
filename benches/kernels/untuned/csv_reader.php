<?php

// Comma-separated text with quoted fields, read a byte at a time into rows that are then totalled.
// check-size: 7

declare(strict_types=1);

final class CsvReader
{
    private int $position = 0;

    public function __construct(private readonly string $text)
    {
    }

    /** @return list<string>|null */
    public function row(): ?array
    {
        if ($this->position >= strlen($this->text)) {
            return null;
        }
        $fields = [];
        do {
            $fields[] = $this->text[$this->position] === '"' ? $this->quoted() : $this->plain();
        } while ($this->text[$this->position++] === ',');
        return $fields;
    }

    private function plain(): string
    {
        $start = $this->position;
        while ($this->text[$this->position] !== ',' && $this->text[$this->position] !== "\n") {
            $this->position++;
        }
        return substr($this->text, $start, $this->position - $start);
    }

    private function quoted(): string
    {
        $field = '';
        $this->position++;
        while (true) {
            $byte = $this->text[$this->position++];
            if ($byte === '"') {
                if ($this->text[$this->position] !== '"') {
                    return $field;
                }
                $this->position++;
            }
            $field .= $byte;
        }
    }
}

$towns = ['Leeds', '"Bath, Somerset"', 'York', '"The ""Old"" Mill"', 'Hull', 'Ely', '"Rye, East Sussex"'];
$text = '';
for ($i = 0; $i < 3000; $i++) {
    $text .= $i . ',' . $towns[$i * $i % 7] . ',' . ($i * 37 % 1000) . ",2024-03-" . (10 + $i % 19) . ",paid\n";
}
$totals = [];
for ($round = (int) ($argv[1] ?? 220); $round > 0; $round--) {
    $reader = new CsvReader($text);
    while (($row = $reader->row()) !== null) {
        $totals[$row[1]] = ($totals[$row[1]] ?? 0) + (int) $row[2];
    }
}
ksort($totals);
foreach ($totals as $town => $total) {
    echo "$town: $total\n";
}
