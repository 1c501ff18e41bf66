<?php

// @fails 'break' not in the 'loop' or 'switch' context

break;
