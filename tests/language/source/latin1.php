<?php

// @runs

function café($été)
{
    return "ÿ$été" . __FUNCTION__;
}

echo bin2hex(café("à"));
