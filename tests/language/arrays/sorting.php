<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

final class Row
{
    public function __construct(
        public $id,
        private $score,
    ) {
    }

    public function score()
    {
        return $this->score;
    }
}

function orders(array $weights): array
{
    return [
        'up' => fn($a, $b) => $a['score'] <=> $b['score'],
        'down, then up' => fn(array $a, array $b): int => $b['score'] <=> $a['score'] ?: $a['group'] <=> $b['group'],
        'tuples' => fn($a, $b) => [$a['group'], $b['score'], $b['id']] <=> [$b['group'], $a['score'], $a['id']],
        'difference' => fn($a, $b) => $b['group'] - $a['group'],
        'captured' => fn($a, $b) => $weights[$a['group']] <=> $weights[$b['group']],
        'method' => fn($a, $b) => $a['row']->score() <=> $b['row']->score(),
        'in steps' => function ($a, $b) {
            $order = $a['group'] <=> $b['group'];
            if ($order !== 0) {
                return $order;
            }
            return $b['row']->id <=> $a['row']->id;
        },
        'other keys' => fn($a, $b) => $a['id'] <=> $b['group'],
        'one side' => fn($a, $b) => $a['group'] <=> $a['group'],
        'mixed' => fn($a, $b) => ($a['group'] * $b['id']) <=> ($b['group'] * $a['id']),
        'overruled' => function ($a, $b) {
            $order = $a['group'] <=> $b['group'];
            return $order ? $b['id'] <=> $a['id'] : $order;
        },
    ];
}

function rows(int $count, array $scores): array
{
    $rows = [];
    for ($id = 0; $id < $count; $id++) {
        $score = $scores[mt_rand(0, count($scores) - 1)];
        $key = $count % 2 ? $id : "row $id";
        $rows[$key] = ['id' => $id, 'score' => $score, 'group' => mt_rand(0, 4), 'row' => new Row($id, $score)];
    }
    unset($rows[1], $rows[$count - 1], $rows['row 1']);
    return $rows;
}

mt_srand(11);
$kinds = [
    'integers' => range(-70000, 70000, 997),
    'floats' => [0.0, -0.0, 0, 1, 1.5, -1e300, 1e-300, -2.25, 1.0],
    'long integers' => [2 ** 53, 2 ** 53 + 1, PHP_INT_MAX, PHP_INT_MAX - 1, 0],
    'no order' => [NAN, INF, -INF, 1.0, 2.0],
    'not numbers' => [1, 2, '10', 'a', null],
];
foreach ($kinds as $kind => $scores) {
    foreach (orders([3, 1, 4, 1, 5]) as $name => $order) {
        $all = '';
        foreach ([2, 3, 8, 17, 60, 301] as $count) {
            $listed = $kept = rows($count, $scores);
            usort($listed, $order);
            uasort($kept, $order);
            $kept[] = $listed[] = ['id' => 'last'];
            $all .= json_encode([array_column($listed, 'id'), array_keys($kept), key($kept)]);
        }
        echo "$kind, $name: ", md5($all), "\n";
    }
}
$missing = [['score' => 2], [], ['score' => 1]];
usort($missing, orders([])['up']);

foreach ([1, 5, 49, 500] as $count) {
    $numbers = [PHP_INT_MIN, ...array_map(fn() => mt_rand(-999, 999) << mt_rand(0, 50), range(1, $count))];
    $up = $down = $numbers;
    $up[] = $down[] = PHP_INT_MAX;
    sort($up);
    rsort($down);
    show(md5(json_encode([$up, $down])), array_shift($up), array_shift($down), key($up), array_key_first($down));
    $up[] = 0;
    show(array_key_last($up));
}
show([1, new Noisy('left')] <=> [2, new Noisy('right')], [1, 'a'] <=> [1, 'b'], [NAN, 1] <=> [$count, 1]);
