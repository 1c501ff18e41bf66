<?php

// A hand-written lexer that reads a string byte by byte; types are in comments only.
// check-size: 3

class Lexer
{
    public const END = 0;
    public const NAME = 1;
    public const KEYWORD = 2;
    public const NUMBER = 3;
    public const STRING = 4;
    public const OPERATOR = 5;

    private static $keywords = ['if' => true, 'else' => true, 'while' => true, 'return' => true, 'let' => true];

    /** @var string the text of the last token */
    public $text = '';
    public $line = 1;
    private $source;
    private $length;
    private $position = 0;

    /** @param string $source */
    public function __construct($source)
    {
        $this->source = $source;
        $this->length = strlen($source);
    }

    /** @return int the kind of the next token */
    public function next()
    {
        $this->skipBlanks();
        if ($this->position >= $this->length) {
            return self::END;
        }
        $start = $this->position;
        $char = $this->source[$this->position++];
        if (self::isLetter($char)) {
            while (self::isLetter($this->peek()) || self::isDigit($this->peek())) {
                $this->position++;
            }
            $this->text = substr($this->source, $start, $this->position - $start);
            return isset(self::$keywords[$this->text]) ? self::KEYWORD : self::NAME;
        }
        if (self::isDigit($char)) {
            while (self::isDigit($this->peek()) || $this->peek() === '.') {
                $this->position++;
            }
            $this->text = substr($this->source, $start, $this->position - $start);
            return self::NUMBER;
        }
        switch ($char) {
            case '"':
                $this->text = '';
                while (($char = $this->source[$this->position++]) !== '"') {
                    $this->text .= $char === '\\' ? $this->source[$this->position++] : $char;
                }
                return self::STRING;
            case '=':
            case '<':
            case '!':
                if ($this->peek() === '=') {
                    $char .= $this->source[$this->position++];
                }
                // no break
            default:
                $this->text = $char;
                return self::OPERATOR;
        }
    }

    private function skipBlanks()
    {
        for (; $this->position < $this->length; $this->position++) {
            $char = $this->source[$this->position];
            if ($char === '#') {
                while ($this->source[$this->position] !== "\n") {
                    $this->position++;
                }
                $this->line++;
            } elseif ($char === "\n") {
                $this->line++;
            } elseif ($char !== ' ') {
                break;
            }
        }
    }

    private function peek()
    {
        return $this->position < $this->length ? $this->source[$this->position] : "\0";
    }

    private static function isLetter($char)
    {
        $code = ord($char);
        return ($code >= 97 && $code <= 122) || ($code >= 65 && $code <= 90) || $char === '_';
    }

    private static function isDigit($char)
    {
        $code = ord($char);
        return $code >= 48 && $code <= 57;
    }
}

function sample_source($pieces)
{
    $fragments = [
        'if ', 'else ', 'while ', 'return ', 'let ', 'total_count ', 'x1 ', 'parseHeader', '(', ') ', "{\n    ", "}\n",
        ";\n", '== ', '<= ', '= ', '+ ', '!', '3.14159 ', '42 ', '"plain text" ', '"a \"quoted\" word" ',
        "# a remark\n",
    ];
    $seed = 7;
    $source = '';
    for ($i = 0; $i < $pieces; $i++) {
        $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
        $source .= $fragments[($seed >> 8) % count($fragments)];
    }
    return $source;
}

$passes = (int) ($argv[1] ?? 25);
$source = sample_source(100000);
$counts = array_fill(0, 6, 0);
$checksum = 0;
for ($pass = 0; $pass < $passes; $pass++) {
    $lexer = new Lexer($source);
    while (($kind = $lexer->next()) !== Lexer::END) {
        $counts[$kind]++;
        $checksum = ($checksum * 33 + strlen($lexer->text) + ord($lexer->text[-1]) + $lexer->line) & 0xfffffff;
    }
}
echo 'tokens ', implode(' ', $counts), "\nchecksum $checksum\n";
