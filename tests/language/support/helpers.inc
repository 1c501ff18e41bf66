<?php

class Noisy
{
    public function __construct(public string $name, public $other = null)
    {
    }

    public function __destruct()
    {
        echo "[$this->name destroyed]\n";
    }
}

// Prints its arguments, and returns the first.
function show(...$values)
{
    echo implode(', ', array_map(fn ($value) => preg_replace('/\s+/', ' ', var_export($value, true)), $values)), "\n";
    return $values[0];
}

function attempt(callable ...$steps)
{
    foreach ($steps as $step) {
        try {
            show($step());
        } catch (Throwable $error) {
            echo $error::class, ': ', $error->getMessage(), ' on line ', $error->getLine(), "\n";
        }
    }
}

// Names each step that keeps memory when it runs in a loop. A step gets a string that is on the heap.
function leaks(array $steps)
{
    set_error_handler(fn () => true);
    foreach ($steps as $name => $step) {
        foreach ([20, 200] as $rounds) {
            $before = memory_get_usage();
            for ($round = 0; $round < $rounds; $round++) {
                try {
                    $step(str_repeat('k', 3));
                } catch (Throwable) {
                }
                gc_collect_cycles();
            }
        }
        $kept = memory_get_usage() - $before;
        echo $name, $kept < $rounds ? ": clean\n" : ": leaks\n";
    }
}
