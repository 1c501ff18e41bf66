<?php

// @runs

trait Labels
{
    public function label(string $label): self
    {
        $this->label = $label;
        return $this;
    }
}

class Query
{
    use Labels;

    public string $label = '';
    public int $limit = 0;

    public function limit(int $limit): static
    {
        $this->limit = $limit;
        return $this;
    }

    public function either(Query $other): static
    {
        return $this->limit > 1 ? $other : $this;
    }

    public function wrong(): Countable
    {
        return $this;
    }

    public function later(): Closure
    {
        return function (): self {
            return $this;
        };
    }
}

class Report extends Query
{
}

for ($round = 0; $round < 3; $round++) {
    $report = (new Report())->limit($round)->label("round $round");
    $attempts = [
        fn () => $report,
        fn () => $report->either(new Query()),
        $report->wrong(...),
        $report->later()->bindTo(new stdClass(), Query::class),
    ];
    foreach ($attempts as $attempt) {
        try {
            echo json_encode($attempt()), "\n";
        } catch (TypeError $error) {
            echo $error->getMessage(), "\n";
        }
    }
}
