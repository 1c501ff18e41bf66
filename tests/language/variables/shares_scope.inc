<?php

$included = $number;
unset($name);
return __LINE__;
