<?php

// Groups, ranks and renders rows of records.
// check-size: 100

declare(strict_types=1);

function orders(int $count): array
{
    $regions = ['north', 'south', 'east', 'west'];
    $orders = [];
    for ($id = 1; $id <= $count; $id++) {
        $orders[] = [
            'id' => $id,
            'customer' => 'customer-' . $id * 31 % 997,
            'region' => $regions[$id % 4],
            'price' => $id * 17 % 1000 / 10,
            'quantity' => $id % 7 + 1,
        ];
    }
    return $orders;
}

function totals(array $orders): array
{
    $totals = [];
    foreach ($orders as $order) {
        ['customer' => $customer, 'region' => $region] = $order;
        if (!isset($totals[$region][$customer])) {
            $totals[$region][$customer] = ['count' => 0, 'sum' => 0.0, 'ids' => []];
        }
        $entry = &$totals[$region][$customer];
        $entry['count']++;
        $entry['sum'] += $order['price'] * $order['quantity'];
        $entry['ids'][] = $order['id'];
        unset($entry);
    }
    return $totals;
}

function table(array $totals): string
{
    $html = '';
    foreach ($totals as $region => $customers) {
        uasort($customers, fn (array $a, array $b) => [$b['sum'], $a['count']] <=> [$a['sum'], $b['count']]);
        foreach ($customers as $name => $entry) {
            $html .= "<tr class=\"{$region}\"><td>" . ucfirst($name) . '</td><td>' . $entry['count'] . '</td><td>'
                . round($entry['sum'], 2) . '</td><td>' . implode(',', $entry['ids']) . "</td></tr>\n";
        }
    }
    return $html;
}

function run(int $count): void
{
    for ($round = 0; $round < 25; $round++) {
        $sum = crc32(table(totals(orders($count + $round))));
    }
    echo $sum, "\n";
}

run((int) ($argv[1] ?? 30000));
