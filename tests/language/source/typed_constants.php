<?php

// @runs

// @needs 8.3

class Limits
{
    public const int MOST = 3;
}

echo Limits::{'MOST'};
