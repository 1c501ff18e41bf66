<?php

declare(strict_types=1);

namespace Shapes;

function unfinished(): void
{
}
