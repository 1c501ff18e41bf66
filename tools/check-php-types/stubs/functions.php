<?php

/**
 * mago's own stub does not say that the keys are names.
 *
 * @return array<string, mixed>
 */
function get_defined_constants(): array
{
    return [];
}
