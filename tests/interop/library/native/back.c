#include "back.h"

#include <stdint.h>
#include <stdlib.h>

/* Its first field is the kind. */
int *my_shop_fail(int64_t how);

int call_back_in(int how) {
    int *error = my_shop_fail(how), kind = error ? *error : 0;
    free(error);
    return kind;
}
