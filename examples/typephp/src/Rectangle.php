<?php

declare(strict_types=1);

namespace Shapes;

final class Rectangle
{
    public function __construct(public readonly int $width, public readonly int $height)
    {
    }
}
