<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

trait Counts
{
    private static int $count = 0;

    public static function next()
    {
        static $calls = 0;
        return [++self::$count, ++$calls, __CLASS__, __TRAIT__, self::class];
    }

    public function value()
    {
        return $this->value;
    }
}

class First
{
    use Counts {
        next as again;
    }

    private $value = 1;
}

class Second
{
    use Counts;

    private $padding = 0;
    private $value = 2;
}

enum Suit: string
{
    case Hearts = 'H';
    case Spades = 'S';

    public const WILD = self::Spades;

    public function color()
    {
        return match ($this) {
            self::Hearts => 'red',
        };
    }
}

show(First::next(), First::again(), Second::next(), (new First())->value(), (new Second())->value());
attempt(fn () => Suit::from('H')->color(), fn () => Suit::WILD->color(), fn () => Suit::cases(), fn () => new Suit());
