<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Loud
{
    public function __construct(public string $name)
    {
    }

    public function __destruct()
    {
        echo "[{$this->name} gone] ";
    }
}

#[AllowDynamicProperties]
class Model
{
    public static ?self $only = null;
    private $secret = 'declared';

    public function __get($name)
    {
        echo "get($name) ";
        return match ($name) {
            'itself' => $this->itself,
            'other' => $this->plain,
            'fails' => throw new LogicException(debug_backtrace()[0]['function']),
            'last' => [self::$only = null, 'dropped'],
            default => strtoupper($name),
        };
    }

    public function __set($name, $value)
    {
        echo "set($name) ";
        if ($name === 'kept') {
            $this->kept = $value;
        }
        $value = null;
        echo 'cleared ';
        return new Loud('result');
    }

    public function __call($name, $arguments)
    {
        $frame = debug_backtrace()[0];
        return $name === 'fails' ? throw new LogicException($name) : [$frame['function'], $frame['args']];
    }

    private function hidden()
    {
    }

    public function __destruct()
    {
        echo '[model gone] ';
    }
}

class Facade
{
    public static function __callStatic($name, $arguments)
    {
        return [static::class, $name, $arguments];
    }

    public function fromInstance()
    {
        return [self::first(), static::second(1), Facade::third(1, 2)];
    }
}

class Child extends Facade
{
}

function last_owner()
{
    Model::$only = new Model();
    return Model::$only->last;
}

function paused(Model $model)
{
    return $model->resumed(yield, 2);
}

$model = new Model();
$generator = paused($model);
$name = 'computed';
attempt(
    fn () => [$model->plain, $model->secret, $model->{$name . '!'}, $model->other, $model->{''}],
    fn () => $model->itself,
    fn () => $model->fails,
    fn () => [$model->fails ?? 'unset', $model->plain],
    fn () => $model->{"\0x"},
    last_owner(...),
    function () use ($model) {
        $model->lost = new Loud('lost');
        $model->kept = 1;
        $model->kept = 2;
        return [$model->kept, $model->wanted = 3];
    },
    fn () => [$model->none(), $model->Many(1, 2, 3, 4, 5, 6, 7, 8, 9), $model->hidden(1), $model->$name(named: 1)],
    fn () => $model->outer($model->inner($model->innermost(1)), ...[2, 3]),
    fn () => $model->fails(new Loud('argument')),
    fn () => $model->unfinished(new Loud('first'), $model->fails()),
    fn () => (new Model())->temporary(new Loud('passed')) && true,
    fn () => [$model->later(...)(1), [$generator->send(1), $generator->getReturn()]],
    fn () => [Facade::one(1), Child::two(), (new Child())->fromInstance(), Child::three(...)(4)],
);
