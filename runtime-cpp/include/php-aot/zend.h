// Zend's headers, and how this runtime's functions are marked.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>

// Not all of Zend's declarations say that they are C.
extern "C" {
#include <php.h>
#include <zend_closures.h>
#include <zend_exceptions.h>
#include <zend_generators.h>
}

static_assert(PHP_VERSION_ID / 100 == 802 || PHP_VERSION_ID / 100 == 804, "the runtime is written for PHP 8.2 and 8.4");

// A fast path. Unoptimized code calls the copy in `inline.cpp`, which is quicker both to compile and to run.
#if defined(PHP_AOT_DEFINE_FAST_PATHS)
#define FAST_PATH [[gnu::always_inline, gnu::used]] inline
#elif defined(__OPTIMIZE__)
#define FAST_PATH [[gnu::always_inline, gnu::gnu_inline]] extern inline
#else
#define FAST_PATH [[gnu::gnu_inline]] extern inline
#endif

#define SLOW_PATH [[gnu::cold]]

// Weaker than `EXPECTED`: the other case is common too.
#define LIKELY(condition) __builtin_expect_with_probability(bool(condition), true, 0.8)

// A cache that starts as zeros, and holds only for one of Zend's requests. A library may run several.
#ifdef PHP_AOT_LIBRARY
#define PER_REQUEST [[gnu::section("php_aot_caches")]]
#else
#define PER_REQUEST
#endif

// Follows a label.
#define COLD_PATH __attribute__((cold))
