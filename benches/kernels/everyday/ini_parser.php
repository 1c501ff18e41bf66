<?php

// Parses a configuration file by hand, and expands the references in its values.
// check-size: 2

declare(strict_types=1);

final class Reader
{
    private int $at = 0;

    public function __construct(private readonly string $text)
    {
    }

    public function sections(): array
    {
        $sections = [];
        $section = '';
        while ($this->at < strlen($this->text)) {
            switch ($this->text[$this->at]) {
                case "\n":
                case ' ':
                    $this->at++;
                    break;
                case ';':
                    $this->until("\n");
                    break;
                case '[':
                    $this->at++;
                    $section = $this->until(']');
                    break;
                default:
                    $name = rtrim($this->until('='));
                    $sections[$section][$name] = ltrim($this->until("\n"));
            }
        }
        return $sections;
    }

    private function until(string $stop): string
    {
        $start = $this->at;
        while ($this->text[$this->at] !== $stop) {
            $this->at++;
        }
        return substr($this->text, $start, $this->at++ - $start);
    }
}

function expanded(string $value, array $values): string
{
    $result = '';
    for ($at = 0, $length = strlen($value); $at < $length; $at++) {
        if ($value[$at] !== '{') {
            $result .= $value[$at];
            continue;
        }
        $end = strpos($value, '}', $at);
        $result .= expanded($values[substr($value, $at + 1, $end - $at - 1)], $values);
        $at = $end;
    }
    return $result;
}

function run(int $rounds): void
{
    $text = '';
    for ($number = 0; $number < 200; $number++) {
        $text .= "; service number $number\n[service$number]\nhost = node$number.example\nport = 80$number\n";
        $text .= "address = {host}:{port}\n  status = https://{address}/status?verbose=yes\n\n";
    }
    $length = 0;
    for ($round = 0; $round < $rounds; $round++) {
        foreach ((new Reader($text))->sections() as $values) {
            $length += strlen(expanded($values['status'], $values));
        }
    }
    echo $length, "\n";
}

run((int) ($argv[1] ?? 900));
