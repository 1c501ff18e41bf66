<?php

// @fails Cannot re-assign $this

function never_called()
{
    if (false) {
        $this = 1;
    }
}
