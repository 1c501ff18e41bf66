<?php

declare(strict_types=1);

namespace Vendor\Library;

final class Greeter
{
    public function greet(string $name): string
    {
        return "Hello, {$name}!";
    }
}
