<?php

declare(strict_types=1);

namespace Shapes;

function describe(Rectangle $shape): string
{
    return sprintf('%d by %d covers %d', $shape->width, $shape->height, $shape->width * $shape->height);
}
