<?php

// @runs

echo file_get_contents(__FILE__, offset: __COMPILER_HALT_OFFSET__);
__halt_compiler();
data { that is <?php not code
