<?php

// @warns Function old() is deprecated since 2.0, use new
// @needs 8.4

#[Deprecated('use new', since: '2.0')]
function old(): int
{
    return 1;
}

final class Library
{
    #[Deprecated]
    public const LIMIT = 3;

    #[Deprecated]
    private function legacy(): int
    {
        return self::LIMIT;
    }

    public function run(): int
    {
        return $this->legacy() + old();
    }
}

for ($round = 0; $round < 2; $round++) {
    echo new Library()->run(), array_map('old', [1])[0], "\n";
}
exit(status: 3);
