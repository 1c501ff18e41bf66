<?php

// @runs
// @needs 8.4

interface Named
{
    public string $name { get; }
}

class Person implements Named
{
    public string $name { get => "$this->first $this->last"; }

    public string $first {
        set(string|Stringable $given) {
            echo __METHOD__, ' ', __PROPERTY__, "\n";
            $this->first = ucfirst((string) $given);
        }
    }

    public array $tags = [] { &get { return $this->tags; } }

    public int $age = 0 {
        get => $this->age + 1;
        set => $value < 0 ? throw new RangeException('negative') : $value;
    }

    public function __construct(public string $last { set => strtoupper($value); })
    {
        $this->first = 'ada';
    }

    public function older(): int
    {
        return $this->age += 10;
    }
}

class Child extends Person
{
    public int $age = 0 { get => parent::$age::get() * 2; }
}

class Plain
{
    public int $count = 1;

    public function twice(): int
    {
        return $this->count + $this->count;
    }
}

class Watched extends Plain
{
    public int $count = 5 { get { echo 'read '; return $this->count; } }
}

foreach ([new Person('lovelace'), new Child('byron')] as $person) {
    $person->tags[] = 'new';
    $person->age++;
    echo $person->name, ' ', $person->older(), ' ', json_encode($person), "\n";
    var_dump(isset($person->name), $person->missing ?? null, (new ReflectionProperty($person, 'name'))->isVirtual());
    foreach ([fn () => $person->age = -1, fn () => $person->name = 'x'] as $attempt) {
        try {
            $attempt();
        } catch (Throwable $error) {
            echo $error->getMessage(), ' ', $error->getLine(), ' ', $error->getTrace()[0]['function'][0], "\n";
        }
    }
}
foreach ([new Plain(), new Watched(), new Plain(), new Watched()] as $counter) {
    echo $counter->twice(), "\n";
}
