#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct stack *stack_ref;

int64_t scaled(int64_t number);
uint8_t low_byte(uint8_t number);
bool is_between(float low, double number, int high);
size_t count_zeros(const unsigned char *restrict bytes, unsigned size);
char *doubled(const char *bytes, size_t size, size_t *result_size);
const char *name_of(int digit);
double sum(const double *numbers, size_t count);
int32_t *squares(int count, size_t *result_count);
int64_t or_default(const int64_t *number, const char *text);
int fold(int count, int (*step)(void *context, int total, int number), void *context);
void each_word(const char *text, size_t size, void (*visit)(const char *word, size_t size));

stack_ref stack_new(int capacity);
void stack_free(stack_ref stack);
bool stack_push(stack_ref stack, int number);
int stack_size(const struct stack *stack);
int live_stacks(void);

/* What AddressSanitizer has handed out, or 0 without it. */
size_t allocated_bytes(void);
