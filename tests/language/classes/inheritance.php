<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

interface Shape
{
    public const SIDES = 0;
}

abstract class Base implements Shape
{
    protected static array $made = [];

    public static function make(): static
    {
        static::$made[] = static::class;
        return new static();
    }

    public function describe()
    {
        return [$this->secret(), static::SIDES, self::SIDES, self::$made, get_called_class(), __METHOD__];
    }

    private function secret()
    {
        return 'base';
    }
}

class Square extends Base
{
    public const SIDES = 4;

    public function describe()
    {
        return [...parent::describe(), $this->secret()];
    }

    protected function secret()
    {
        return 'square';
    }
}

attempt(fn () => Square::make()->describe(), fn () => Base::make(), fn () => (new Square())->secret());
attempt(fn () => Square::$made, fn () => Square::NOPE, fn () => Square::describe(), fn () => new Missing());
attempt(fn () => (new class (1) extends Square {
    public const SIDES = 5;
})->describe());
