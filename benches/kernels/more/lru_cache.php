<?php

// A least-recently-used cache: a hash table and a doubly linked list of objects.
// check-size: 50021

final class Entry
{
    public ?Entry $newer = null;
    public ?Entry $older = null;

    public function __construct(public readonly int $key, public int $value)
    {
    }
}

final class Cache
{
    /** @var array<int, Entry> */
    private array $entries = [];
    private Entry $anchor;

    public function __construct(private int $capacity)
    {
        $this->anchor = new Entry(-1, 0);
        $this->anchor->newer = $this->anchor->older = $this->anchor;
    }

    public function get(int $key): ?int
    {
        $entry = $this->entries[$key] ?? null;
        if ($entry === null) {
            return null;
        }
        $this->unlink($entry);
        $this->linkAsNewest($entry);
        return $entry->value;
    }

    public function put(int $key, int $value): void
    {
        if (count($this->entries) >= $this->capacity) {
            $oldest = $this->anchor->newer;
            $this->unlink($oldest);
            unset($this->entries[$oldest->key]);
        }
        $this->linkAsNewest($this->entries[$key] = new Entry($key, $value));
    }

    private function unlink(Entry $entry): void
    {
        $entry->older->newer = $entry->newer;
        $entry->newer->older = $entry->older;
    }

    private function linkAsNewest(Entry $entry): void
    {
        $entry->newer = $this->anchor;
        $entry->older = $this->anchor->older;
        $entry->older->newer = $entry;
        $this->anchor->older = $entry;
    }
}

$requests = (int) ($argv[1] ?? 4000000);
$cache = new Cache(1000);
[$seed, $hits, $sum] = [1, 0, 0];
for ($i = 0; $i < $requests; $i++) {
    $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
    $key = ($seed >> 8) % 1500 * 7919;
    if (($value = $cache->get($key)) === null) {
        $cache->put($key, $i);
    } else {
        $hits++;
        $sum += $value;
    }
}
echo "hits $hits\nsum $sum\n";
