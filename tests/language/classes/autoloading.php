<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

spl_autoload_register(function ($class) {
    show($class);
    eval("class $class extends Native { const C = 1; function step() { return parent::step() + 1; } }");
});

class Native
{
    public function run()
    {
        return $this->step();
    }

    public function step()
    {
        return 1;
    }
}

show((new Native())->run(), new stdClass() instanceof NotLoaded, (new A(show('argument')))->run(), B::C);
show(class_exists('Late', false));

class Late extends C
{
}
