#!/usr/bin/env php
<?php
// @runs
function lines()
{
    return <<<A
      one
    two
    A . __LINE__ . $undefined;
}
echo json_encode(lines()) ?>
end
