<?php

// A cache with string keys whose entries expire, and which evicts by second chance.
// check-size: 20011

declare(strict_types=1);

final class Entry
{
    public bool $wasUsed = false;

    public function __construct(public int $value, public int $expires)
    {
    }
}

final class Cache
{
    /** @var array<string, Entry> */
    private array $entries = [];
    /** @var list<string> */
    private array $ring = [];
    private int $hand = 0;
    public int $hits = 0;

    public function __construct(private int $capacity, private int $lifetime)
    {
    }

    public function remember(string $key, int $now, callable $compute): int
    {
        $entry = $this->entries[$key] ?? null;
        if ($entry !== null && $entry->expires > $now) {
            $entry->wasUsed = true;
            $this->hits++;
            return $entry->value;
        }
        if ($entry === null) {
            $this->admit($key);
        }
        $this->entries[$key] = $entry = new Entry($compute($key), $now + $this->lifetime);
        return $entry->value;
    }

    private function admit(string $key): void
    {
        if (count($this->ring) < $this->capacity) {
            $this->ring[] = $key;
            return;
        }
        while (($victim = $this->entries[$this->ring[$this->hand]])->wasUsed) {
            $victim->wasUsed = false;
            $this->hand = ($this->hand + 1) % $this->capacity;
        }
        unset($this->entries[$this->ring[$this->hand]]);
        $this->ring[$this->hand] = $key;
        $this->hand = ($this->hand + 1) % $this->capacity;
    }
}

$cache = new Cache(1000, 20000);
$compute = fn (string $key): int => strlen($key) * ord($key[-1]);
$seed = 9;
$sum = 0;
for ($now = 0, $end = (int) ($argv[1] ?? 4000000); $now < $end; $now++) {
    $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
    $id = ($seed >> 8) % (($seed >> 4) % 4 === 0 ? 9000 : 700);
    $sum += $cache->remember("user:$id", $now, $compute);
}
echo "hits {$cache->hits}\nsum $sum\n";
