#include "plain.h"

#include <stdlib.h>
#include <string.h>

struct stack {
    int size, capacity;
};

static int stacks;

int64_t scaled(int64_t number) { return number * FACTOR; }
uint8_t low_byte(uint8_t number) { return number; }
bool is_between(float low, double number, int high) { return low <= number && number <= high; }

size_t count_zeros(const unsigned char *restrict bytes, unsigned size) {
    size_t count = 0;
    while (size--) count += bytes[size] == 0;
    return count;
}

char *doubled(const char *bytes, size_t size, size_t *result_size) {
    char *result = malloc(2 * size + 1);
    memcpy(result, bytes, size);
    memcpy(result + size, bytes, size);
    *result_size = 2 * size;
    return result;
}

const char *name_of(int digit) { return digit == 0 ? "zero" : NULL; }

double sum(const double *numbers, size_t count) { return count ? *numbers + sum(numbers + 1, count - 1) : 0; }

int32_t *squares(int count, size_t *result_count) {
    int32_t *result = malloc((count + 1) * sizeof *result);
    for (int index = 0; index < count; ++index) result[index] = index * index;
    *result_count = count;
    return result;
}

int64_t or_default(const int64_t *number, const char *text) { return (number ? *number : -1) + (text ? 100 : 0); }

int fold(int count, int (*step)(void *context, int total, int number), void *context) {
    int total = 0;
    for (int number = 1; number <= count; ++number) total = step(context, total, number);
    return total;
}

void each_word(const char *text, size_t size, void (*visit)(const char *word, size_t size)) {
    for (size_t start = 0, end = 0; end <= size; ++end) {
        if (end < size && text[end] != ' ') continue;
        visit(text + start, end - start);
        start = end + 1;
    }
}

stack_ref stack_new(int capacity) {
    stack_ref stack = capacity > 0 ? calloc(1, sizeof *stack) : NULL;
    if (stack) stack->capacity = capacity, ++stacks;
    return stack;
}

void stack_free(stack_ref stack) { free(stack), --stacks; }
bool stack_push(stack_ref stack, int number) { return number && stack->size < stack->capacity && ++stack->size; }
int stack_size(const struct stack *stack) { return stack ? stack->size : -1; }
int live_stacks(void) { return stacks; }

__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

size_t allocated_bytes(void) { return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() : 0; }
