/* What every library that php-aot builds has in common. It is C, and C++ can include it. */
#ifndef PHP_AOT_LIBRARY_H
#define PHP_AOT_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum php_aot_error_kind {
    /* PHP goes on after these two. */
    PHP_AOT_EXCEPTION = 1,
    PHP_AOT_EXIT,
    /* PHP has stopped, and can be started again. */
    PHP_AOT_FATAL_ERROR,
    /* The call was refused. */
    PHP_AOT_NOT_RUNNING,
    PHP_AOT_WRONG_THREAD,
    PHP_AOT_BUSY
} php_aot_error_kind;

/* What a function returns unless it succeeds. None of its strings is null. */
typedef struct php_aot_error {
    php_aot_error_kind kind;
    /* The exception's code, the status of `exit`, or the level of the fatal error. */
    int64_t code;
    const char *class_name;
    const char *message;
    const char *file;
    int64_t line;
} php_aot_error;

/* A zero byte follows the bytes of a result. `data` is null for PHP's null. */
typedef struct php_aot_string {
    const char *data;
    size_t size;
} php_aot_string;

/* Frees an error, the `data` of a string, or a list with the strings in it. It takes null, and any thread may call it. */
void php_aot_free(const void *result);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
