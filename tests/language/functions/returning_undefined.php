<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

attempt(
    fn () => $undefined,
    fn (): mixed => $undefined,
    fn (): ?int => $undefined,
    fn (): ?Noisy => $undefined,
    fn (): int => $undefined,
);
