<?php

// @dies Fatal error

function forever($n)
{
    return forever($n + 1) + 1;
}

forever(0);
