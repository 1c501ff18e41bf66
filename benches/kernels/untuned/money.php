<?php

// Invoices priced with small immutable objects and an enum.
// check-size: 1013

declare(strict_types=1);

enum Tax: int
{
    case None = 0;
    case Reduced = 5;
    case Full = 20;
}

final class Money
{
    public function __construct(public readonly int $cents, public readonly string $currency)
    {
    }

    public function plus(self $other): self
    {
        if ($other->currency !== $this->currency) {
            throw new InvalidArgumentException('The currencies differ');
        }
        return new self($this->cents + $other->cents, $this->currency);
    }

    public function times(int $factor): self
    {
        return new self($this->cents * $factor, $this->currency);
    }

    public function percent(int $rate): self
    {
        return new self(intdiv($this->cents * $rate + 50, 100), $this->currency);
    }

    public function exceeds(self $other): bool
    {
        return $this->cents > $other->cents;
    }
}

final class Line
{
    public function __construct(private Money $price, private int $quantity, private Tax $tax)
    {
    }

    public function total(): Money
    {
        $net = $this->price->times($this->quantity);
        return $this->tax === Tax::None ? $net : $net->plus($net->percent($this->tax->value));
    }
}

/** @param list<Line> $lines */
function invoice(array $lines, Money $threshold): Money
{
    $sum = new Money(0, 'EUR');
    foreach ($lines as $line) {
        $sum = $sum->plus($line->total());
    }
    return $sum->exceeds($threshold) ? $sum->percent(95) : $sum;
}

$taxes = Tax::cases();
$threshold = new Money(60000, 'EUR');
$revenue = new Money(0, 'EUR');
for ($number = (int) ($argv[1] ?? 150000); $number > 0; $number--) {
    $lines = [];
    for ($i = 0; $i < 8; $i++) {
        $lines[] = new Line(new Money(99 + $number * ($i + 3) % 5000, 'EUR'), 1 + $i % 4, $taxes[($number + $i) % 3]);
    }
    $revenue = $revenue->plus(invoice($lines, $threshold));
}
echo "revenue {$revenue->cents} {$revenue->currency}\n";
