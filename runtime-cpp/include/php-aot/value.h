// PHP values, and who owns them.
//
// A function that can throw returns something false if it did, and the exception is in `EG(exception)`.
// `compiler/ir/src/helper.rs` says which arguments each function borrows and which it consumes.
#pragma once

#include "zend.h"

namespace php {

struct Slot;

#define PHP_PAYLOAD                \
    union {                        \
        zend_long lval;            \
        double dval;               \
        zend_refcounted* counted;  \
        zend_string* string;       \
        zend_array* array;         \
        zend_object* object;       \
        zend_reference* reference; \
        Slot* target;              \
    }

// A value in two registers. Zend can take it for a zval whose spare word is zero.
struct Value {
    PHP_PAYLOAD;
    uint64_t type;

    [[gnu::always_inline]] explicit operator bool() const { return type != IS_UNDEF; }
};

// A zval in memory. Assigning leaves the spare word alone, where a hash table keeps its links.
struct Slot {
    PHP_PAYLOAD;
    uint32_t type;
    uint32_t spare;

    Slot() = default;
    Slot(const Slot&) = delete;
    [[gnu::always_inline]] explicit Slot(Value value) : lval(value.lval), type(value.type) {}
    [[gnu::always_inline]] void operator=(Value value) { lval = value.lval, type = value.type; }
    [[gnu::always_inline]] void operator=(const Slot& other) { lval = other.lval, type = other.type; }
    [[gnu::always_inline]] operator Value() const { return {{lval}, type}; }
    [[gnu::always_inline]] explicit operator bool() const { return type != IS_UNDEF; }
};

static_assert(sizeof(Slot) == sizeof(zval) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

// A literal that only a slow path needs. By value, the fast path would load it too.
using Name = zend_string* const&;

// The tag of what a `foreach` gets after the last element.
constexpr uint32_t end_tag = 13;

constexpr Value undefined{{0}, IS_UNDEF};
constexpr Value thrown = undefined;
constexpr Value null{{0}, IS_NULL};

// Sets of tags.
constexpr uint32_t may_be_undefined = MAY_BE_UNDEF, may_be_null = MAY_BE_NULL, may_be_false = MAY_BE_FALSE,
                   may_be_true = MAY_BE_TRUE, may_be_bool = MAY_BE_BOOL, may_be_int = MAY_BE_LONG,
                   may_be_float = MAY_BE_DOUBLE, may_be_string = MAY_BE_STRING, may_be_array = MAY_BE_ARRAY,
                   may_be_object = MAY_BE_OBJECT, may_be_resource = MAY_BE_RESOURCE, may_be_mixed = MAY_BE_ANY,
                   may_be_reference = MAY_BE_REF, may_be_end = 1 << end_tag;

FAST_PATH Value integer(zend_long number) { return {{.lval = number}, IS_LONG}; }
FAST_PATH Value real(double number) { return {{.dval = number}, IS_DOUBLE}; }
FAST_PATH Value boolean(bool holds) { return {{0}, uint32_t(IS_FALSE) + holds}; }
FAST_PATH Value literal(zend_string* interned) { return {{.string = interned}, IS_INTERNED_STRING_EX}; }
FAST_PATH Value literal(zend_array* immutable) { return {{.array = immutable}, IS_ARRAY}; }
FAST_PATH Value empty_array() { return literal(const_cast<zend_array*>(&zend_empty_array)); }
FAST_PATH Value value_of(zend_object* object) { return {{.object = object}, IS_OBJECT_EX}; }
FAST_PATH Value value_of(zend_array* fresh) { return {{.array = fresh}, IS_ARRAY_EX}; }
FAST_PATH double float_of_bits(uint64_t bits) { return __builtin_bit_cast(double, bits); }

FAST_PATH Value value_of(zend_string* text) {
    return {{.string = text}, ZSTR_IS_INTERNED(text) ? uint32_t(IS_INTERNED_STRING_EX) : IS_STRING_EX};
}

FAST_PATH Slot& slot_at(zval* stored) { return *reinterpret_cast<Slot*>(stored); }
FAST_PATH zval* zval_at(Slot& stored) { return reinterpret_cast<zval*>(&stored); }
FAST_PATH zval* zval_at(Value& value) { return reinterpret_cast<zval*>(&value); }

FAST_PATH uint32_t tag(Value value) { return value.type & Z_TYPE_MASK; }
FAST_PATH bool is_counted(Value value) { return value.type & Z_TYPE_FLAGS_MASK; }
FAST_PATH bool is_reference(Value value) { return value.type == IS_REFERENCE_EX; }

FAST_PATH bool is_type(Value value, uint32_t tags) {
    if (__builtin_constant_p(tags)) {
        if (tags == may_be_mixed) return tag(value) - IS_NULL <= IS_RESOURCE - IS_NULL;
        if (tags == (may_be_int | may_be_float)) return value.type - IS_LONG <= IS_DOUBLE - IS_LONG;
        if (tags == may_be_mixed - may_be_null) return tag(value) - IS_FALSE <= IS_RESOURCE - IS_FALSE;
        if (tags <= may_be_float && __builtin_popcount(tags) == 1) return value.type == uint32_t(__builtin_ctz(tags));
        if (__builtin_popcount(tags) == 1) return tag(value) == uint32_t(__builtin_ctz(tags));
    }
    return (tags >> tag(value)) & 1;
}

// These tell the optimizer a type that the compiler has proved.
FAST_PATH Value as_string(Value value) { return {{value.lval}, (value.type & Z_TYPE_FLAGS_MASK) | IS_STRING}; }
FAST_PATH Value as_array(Value value) { return {{value.lval}, (value.type & Z_TYPE_FLAGS_MASK) | IS_ARRAY}; }
FAST_PATH Value as_object(Value value) { return value_of(value.object); }

// Whether the optimizer knows that it has this tag. That pays for a fast path that is too rare otherwise.
FAST_PATH bool is_surely(Value value, uint32_t wanted) {
    bool matches = tag(value) == wanted;
    return __builtin_constant_p(matches) && matches;
}

FAST_PATH Value copy(Value value) {
    if (is_counted(value)) ++value.counted->gc.refcount;
    return value;
}

FAST_PATH Value referent(Value value) { return UNEXPECTED(is_reference(value)) ? slot_at(&value.reference->val) : value; }

// Frees what has lost its last owner. False if a destructor threw.
bool destroy(zend_refcounted* counted);

// For a temporary. A variable holds or held the value too, so the cycle collector need not hear of this.
FAST_PATH bool release(Value value) {
    return !is_counted(value) || EXPECTED(--value.counted->gc.refcount != 0) || destroy(value.counted);
}

// Releases while an exception passes. Each kind of handle has an overload.
SLOW_PATH void discard(Value value);

bool drop_counted(zend_refcounted* counted);

// For what a variable, an element or a property held.
FAST_PATH bool drop(Value value) { return !is_counted(value) || drop_counted(value.counted); }

// The same in more code and less time.
FAST_PATH bool drop_inline(Value value) {
    if (!is_counted(value)) return true;
    // A reference is no root itself, but what it holds can be.
    bool is_in_reference = is_reference(value) && is_counted(slot_at(&value.reference->val));
    if (value.counted->gc.refcount == 1 || UNEXPECTED(GC_MAY_LEAK(value.counted)) ||
        (UNEXPECTED(is_in_reference) && GC_MAY_LEAK(Z_COUNTED(value.reference->val))))
        return drop_counted(value.counted);
    --value.counted->gc.refcount;
    return true;
}

// For a variable whose value may be the function's result. With no other owner, that is in no cycle.
FAST_PATH bool drop_returned(Value value, Value result) {
    if (!is_counted(value)) return true;
    if (!LIKELY(value.counted == result.counted) || UNEXPECTED(!is_counted(result)) || !LIKELY(value.counted->gc.refcount == 2))
        return drop_counted(value.counted);
    value.counted->gc.refcount = 1;
    return true;
}

FAST_PATH Value unless_thrown(Value result) {
    if (EXPECTED(!EG(exception))) return result;
    discard(result);
    return thrown;
}

// Gives up an owned reference for its value.
Value unwrap(zend_reference* reference);

FAST_PATH Value unwrapped(Value owned) { return UNEXPECTED(is_reference(owned)) ? unwrap(owned.reference) : owned; }

}  // namespace php
