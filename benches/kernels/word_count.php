<?php

// Building text by concatenation, then counting its words in an associative array. Untyped.
// check-size: 37

function next_random(&$seed)
{
    $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
    return $seed >> 8;
}

function write_page(&$seed)
{
    $syllables = ['ka', 'lo', 'mi', 'ren', 'tu', 'sha', 'vor', 'en', 'di', 'pra', 'os', 'ul', 'ne'];
    $page = '';
    for ($line = 0; $line < 400; $line++) {
        $words = [];
        for ($i = 0; $i < 10; $i++) {
            $word = '';
            for ($left = 1 + next_random($seed) % 4; $left > 0; $left--) {
                $word .= $syllables[next_random($seed) % 13];
            }
            $words[] = $word;
        }
        $page .= ucfirst(implode(' ', $words)) . " #$line.\n";
    }
    return $page;
}

function count_words($page, &$counts)
{
    foreach (explode("\n", rtrim($page)) as $line) {
        foreach (explode(' ', $line) as $word) {
            $word = strtolower(rtrim($word, '.'));
            if (isset($counts[$word])) {
                $counts[$word]++;
            } else {
                $counts[$word] = 1;
            }
        }
    }
}

$pages = (int) ($argv[1] ?? 550);
$seed = 11;
$counts = [];
$bytes = 0;
for ($i = 0; $i < $pages; $i++) {
    $page = write_page($seed);
    $bytes += strlen($page);
    count_words($page, $counts);
}
ksort($counts, SORT_STRING);
arsort($counts);
echo "$bytes bytes, ", count($counts), " different words\n";
foreach (array_slice($counts, 0, 20) as $word => $count) {
    echo "$word $count\n";
}
