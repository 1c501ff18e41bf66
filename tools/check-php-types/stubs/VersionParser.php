<?php

namespace Composer\Semver;

use Composer\Semver\Constraint\ConstraintInterface;

/** What `InstalledVersions` uses of composer/semver, which its callers install. */
interface VersionParser
{
    public function parseConstraints(string $constraints): ConstraintInterface;
}
