// All that generated code uses.
#pragma once

#include "arguments.h"
#include "arrays.h"
#include "attempts.h"
#include "builtins.h"
#include "calls.h"
#include "classes.h"
#include "control.h"
#include "declarations.h"
#include "generators.h"
#include "iteration.h"
#include "observing.h"
#include "parts.h"
#include "properties.h"
#include "shortcuts.h"
#include "signatures.h"
#include "unit.h"
