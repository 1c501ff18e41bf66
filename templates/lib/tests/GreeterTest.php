<?php

declare(strict_types=1);

namespace Vendor\Library;

use PHPUnit\Framework\TestCase;

final class GreeterTest extends TestCase
{
    public function testGreetsByName(): void
    {
        self::assertSame('Hello, Ada!', (new Greeter())->greet('Ada'));
    }
}
