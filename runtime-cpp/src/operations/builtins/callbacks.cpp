// The array functions that take a callback, for when that is a native closure. Zend's way to it costs more than most do.
#include <php-aot/arguments.h>
#include <php-aot/arrays.h>

#include "../invocation.h"
#include "../keys.h"
#include "entries.h"

namespace php::builtins {
namespace {

// A closure that the frame of a built-in function holds.
class Callback {
public:
    // It is false unless the closure takes native calls with this many arguments, by value.
    Callback(Frame* builtin, uint32_t position, uint32_t argument_count) : builtin(builtin), callee{} {
        if (!is_closure(slot(builtin, position))) return;
        Callee found = callee_in(slot(builtin, position));
        if (found.entry == call_internal || found.entry == call_on_vm) return;
        const auto& function = found.function->common;
        bool fits = function.required_num_args <= argument_count && argument_count <= function.num_args &&
                    function.num_args <= spare_slots;
        if (fits && !takes_reference(found, 0) && !takes_reference(found, 1)) callee = found;
        if (callee && argument_count == function.num_args) shortcut = native_of(found.function)->shortcut;
    }

    explicit operator bool() const { return bool(callee); }

    // Consumes the arguments.
    template <class... Values>
    [[gnu::always_inline]] Value operator()(Values... arguments) const {
        CallSpace<sizeof...(arguments)> call(builtin);
        Slot* next = call.slots;
        ((*next++ = arguments), ...);
        prepare(&call.frame, callee, sizeof...(arguments));
        return callee.entry(&call.frame);
    }

    [[gnu::always_inline]] Value borrowing(zval& first, zval& second) const {
        Value left = referent(slot_at(&first)), right = referent(slot_at(&second));
        Value result = shortcut ? shortcut(callee.function, callee.target, callee.flags, left, right) : undefined;
        return result ? result : (*this)(copy(left), copy(right));
    }

    [[gnu::always_inline]] Value borrowing(zval& only) const {
        Value argument = referent(slot_at(&only));
        Value result = shortcut ? shortcut(callee.function, callee.target, callee.flags, argument, undefined) : undefined;
        return result ? result : (*this)(copy(argument));
    }

private:
    Frame* builtin;
    Callee callee;
    decltype(NativeFunction::shortcut) shortcut = nullptr;
};

// Null unless the argument is an array with elements.
zend_array* array_in(Frame* call, uint32_t position) {
    Value argument = referent(slot(call, position));
    return tag(argument) == IS_ARRAY && argument.array->nNumOfElements ? argument.array : nullptr;
}

class Sort {
public:
    explicit Sort(const Callback& callback) : callback(callback) {}

    void run(zend_array* array, bool renumbers) {
        current = this;
        zend_hash_sort(
            array, [](Bucket* first, Bucket* second) { return current->order(first->val, second->val); }, renumbers);
    }

private:
    int order(zval& first, zval& second) {
        Value answer = ask(first, second);
        zend_long sign = EXPECTED(answer.type == IS_LONG) ? answer.lval : interpret(answer, first, second);
        current = this;
        // Equal elements keep their order, which Zend has noted in them.
        return (sign ? sign > 0 : Z_EXTRA(first) > Z_EXTRA(second)) ? 1 : -1;
    }

    Value ask(zval& first, zval& second) const {
        return UNEXPECTED(EG(exception)) ? thrown : callback.borrowing(first, second);
    }

    [[gnu::noinline]] zend_long interpret(Value answer, zval& first, zval& second) {
        if (is_type(answer, may_be_bool) && !has_warned) {
            has_warned = true;
            php_error_docref(nullptr, E_DEPRECATED,
                             "Returning bool from comparison function is deprecated, return an integer less than, equal to, "
                             "or greater than zero");
        }
        // False does not tell less from equal.
        bool is_swapped = answer.type == IS_FALSE;
        if (is_swapped) answer = ask(second, first);
        zend_long number = zval_get_long(zval_at(answer));
        drop(answer);
        return is_swapped ? -ZEND_NORMALIZE_BOOL(number) : number;
    }

    // Sorts can nest, and wait in other fibers, so each comparison puts its own back.
    static inline Sort* current;
    const Callback callback;
    bool has_warned = false;
};

Value enter_array_map(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) == 2 ? array_in(call, 1) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 0, 1);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    zend_array* mapped = new_array(source->nNumOfElements, HT_IS_PACKED(source)).array;
    if (!HT_IS_PACKED(source)) start_map(mapped);
    bool is_list = HT_IS_PACKED(source) && HT_IS_WITHOUT_HOLES(source);
    ZEND_HASH_FOREACH_KEY_VAL(source, zend_ulong number, zend_string* name, zval* element) {
        Value result = callback.borrowing(*element);
        if (UNEXPECTED(!result)) return discard(value_of(mapped)), leave_internal(call, null);
        is_list ? array_push(value_of(mapped), result) : void(Key(name, number).add(mapped, result));
    }
    ZEND_HASH_FOREACH_END();
    return leave_internal(call, value_of(mapped));
}

Value enter_array_filter(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) == 2 ? array_in(call, 0) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 1, 1);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    zend_array* kept = new_array(0, false).array;
    ZEND_HASH_FOREACH_KEY_VAL(source, zend_ulong number, zend_string* name, zval* element) {
        Value result = callback.borrowing(*element);
        bool keeps = result && truthy(result);
        if (UNEXPECTED(!result || !drop(result))) break;
        if (keeps) Key(name, number).add(kept, copy_of_element(*element));
    }
    ZEND_HASH_FOREACH_END();
    return leave_internal(call, value_of(kept));
}

Value enter_array_reduce(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) - 2 <= 1 ? array_in(call, 0) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 1, 2);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    Value carry = ZEND_CALL_NUM_ARGS(call) == 3 ? copy(slot(call, 2)) : null;
    ZEND_HASH_FOREACH_VAL(source, zval* element) {
        if (UNEXPECTED(!(carry = callback(carry, dereference(slot_at(element)))))) break;
    }
    ZEND_HASH_FOREACH_END();
    return leave_internal(call, carry);
}

template <bool renumbers>
Value enter_sort(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) == 2 && is_reference(slot(call, 0)) ? array_in(call, 0) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 1, 2);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    zend_array* sorted = duplicate(source).array;
    Sort(callback).run(sorted, renumbers);
    replace(slot_at(&slot(call, 0).reference->val), value_of(sorted));
    return leave_internal(call, boolean(true));
}

constexpr Named entries[] = {
    {"array_filter", enter_array_filter},
    {"array_map", enter_array_map},
    {"array_reduce", enter_array_reduce},
    {"uasort", enter_sort<false>},
    {"usort", enter_sort<true>},
};

}  // namespace

constinit const Table for_callbacks = entries;

}  // namespace php::builtins
