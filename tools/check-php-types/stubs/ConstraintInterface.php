<?php

namespace Composer\Semver\Constraint;

interface ConstraintInterface
{
    public function matches(ConstraintInterface $provider): bool;
}
