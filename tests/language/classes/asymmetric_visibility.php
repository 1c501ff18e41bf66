<?php

// @runs
// @needs 8.4

class Account
{
    public private(set) int $balance = 0;
    public protected(set) array $history = [];

    public function deposit(int $amount): void
    {
        $this->balance += $amount;
        $this->history[] = $amount;
    }
}

class Savings extends Account
{
    public function tamper(): void
    {
        $this->history[] = 'note';
        $this->balance++;
    }
}

$account = new Savings();
$attempts = [
    fn () => $account->deposit(5),
    fn () => $account->tamper(),
    fn () => $account->balance = 1,
    fn () => $account->balance++,
    fn () => $account->history[] = 1,
    fn () => sort($account->history),
];
foreach ([...$attempts, ...$attempts] as $attempt) {
    try {
        $attempt();
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
echo json_encode($account);
