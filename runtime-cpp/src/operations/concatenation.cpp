// The `.` operator. Each function takes the commonest of the cases that are left, and passes on the others.
#include <php-aot/operators.h>

#include "digits.h"
#include "words.h"

namespace php {
namespace {

[[gnu::noinline]] Value concat_others(Value left, Value right) {
    Digits digits;
    if (Text added = digits.of(right); tag(left) == IS_STRING && !added.empty()) return append(left, added);
    if (tag(left) == IS_STRING && right.type <= IS_FALSE) return left;
    if (is_number(left) && tag(right) == IS_STRING) return concat(to_string(left), right);
    Value result = undefined;
    concat_function(zval_at(result), zval_at(left), zval_at(right));
    release(left);
    return unless_thrown(result);
}

[[gnu::noinline]] Value concat_long(Value left, Value right) {
    if (UNEXPECTED(tag(left) != IS_STRING || tag(right) != IS_STRING)) return concat_others(left, right);
    return left.string == ZSTR_EMPTY_ALLOC() ? copy(right) : append(left, text_of(right));
}

[[gnu::noinline]] Value append_word(Value left, Word added) { return added.size ? append(left, added) : left; }

[[gnu::noinline]] Value start_with(Value left, Word added) {
    Word whole = joined(word_of(left), added);
    if (!whole) return append_word(LIKELY(tag(left) == IS_STRING) ? left : to_string(left), added);
    if (is_counted(left)) GC_DELREF(left.string);
    return new_string(whole);
}

// `left` is a string or an integer.
[[gnu::always_inline]] inline Value concat_word(Value left, Word added) {
    if (left.type != IS_STRING_EX || GC_REFCOUNT(left.string) > 1) return start_with(left, added);
    return append_in_place(left, added) ? left : append_word(left, added);
}

[[gnu::noinline]] Value concat_long_with_suffix(Value left, Value right, zend_string* suffix) {
    Digits digits;
    Text middle = EXPECTED(tag(right) == IS_STRING) ? text_of(right) : digits.of(right);
    if (EXPECTED(tag(left) == IS_STRING && middle.data())) return append(left, middle, text_of(literal(suffix)));
    Value start = concat(left, right);
    return start ? concat(start, literal(suffix)) : thrown;
}

}  // namespace

Value concat(Value left, Value right) {
    Word added = word_of(right);
    return added && EXPECTED(is_type(left, may_be_string | may_be_int)) ? concat_word(left, added) : concat_long(left, right);
}

Value concat_with_suffix(Value left, Value right, zend_string* suffix) {
    Word added = joined(word_of(right), word_of(suffix));
    if (added && EXPECTED(is_type(left, may_be_string | may_be_int))) return concat_word(left, added);
    return concat_long_with_suffix(left, right, suffix);
}

}  // namespace php
