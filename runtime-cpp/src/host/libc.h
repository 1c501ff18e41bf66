// How one of libc's functions is replaced.
//
// Beside a shared libc, the executable's own definition wins. In a static link the linker has to be told to
// wrap each function, and `sdk/toolchain` finds their names by the macros below. A library points PHP's
// imports at them: see `library/imports.h`.
#pragma once

// Fortified headers define some of these functions themselves.
#undef _FORTIFY_SOURCE

#include <cerrno>

#ifdef PHP_AOT_STATIC

#define REPLACED(name) __wrap_##name

// libc's own version.
#define LIBC(name)                                                  \
    [] {                                                            \
        extern decltype(name) real_##name __asm__("__real_" #name); \
        return real_##name;                                         \
    }()

// The name that C libraries call if they ask for large files.
#define REPLACED_WITH_64(name) __asm__(".globl __wrap_" #name "64; .set __wrap_" #name "64, __wrap_" #name)

#elif defined(PHP_AOT_LIBRARY)

#define REPLACED(name) __wrap_##name
#define LIBC(name) name
#define REPLACED_WITH_64(name) static_assert(true)

#else

#include <dlfcn.h>

#define REPLACED(name) name

#define LIBC(name)                                                                          \
    [] {                                                                                    \
        static auto* function = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
        return function;                                                                    \
    }()

#define REPLACED_WITH_64(name) static_assert(true)

#endif

namespace php::host {

inline int fail(int error) {
    errno = error;
    return -1;
}

}  // namespace php::host
