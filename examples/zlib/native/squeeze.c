#include "squeeze.h"

#include <zlib.h>

unsigned char *squeeze(const unsigned char *bytes, size_t size, int level, size_t *result_size) {
    unsigned char *result = malloc(*result_size = compressBound(size));
    if (result && compress2(result, result_size, bytes, size, level) == Z_OK) return result;
    free(result);
    return NULL;
}

unsigned char *expand(const unsigned char *bytes, size_t size, size_t limit, size_t *result_size) {
    unsigned char *result = malloc(*result_size = limit);
    if (result && uncompress(result, result_size, bytes, size) == Z_OK) return result;
    free(result);
    return NULL;
}
