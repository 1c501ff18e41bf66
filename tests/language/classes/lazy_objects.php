<?php

// @runs
// @needs 8.4

class Service
{
    public $untyped = 'default';
    private int $calls;

    public function __construct(public string $name)
    {
        echo "made $name\n";
        $this->calls = 0;
    }

    public function call(): int
    {
        return ++$this->calls;
    }

    public function rename(): void
    {
        $this->name = 'renamed';
    }
}

$class = new ReflectionClass(Service::class);
$uses = [
    fn (Service $it) => $it->call(),
    fn (Service $it) => $it->rename(),
    fn (Service $it) => $it->untyped,
    fn (Service $it) => isset($it->name),
    fn (Service $it) => $it->untyped .= '!',
];
foreach ($uses as $use) {
    $ghost = $class->newLazyGhost(fn (Service $it) => $it->__construct('ghost'));
    $proxy = $class->newLazyProxy(fn () => new Service('proxy'));
    foreach ([new Service('eager'), $ghost, $proxy] as $service) {
        echo json_encode([$use($service), $class->isUninitializedLazyObject($service), $use($service), $service]), "\n";
    }
}
