// What a value is, and what has been declared.
#include <php-aot/attempts.h>

extern "C" {
#include <ext/random/php_random.h>
}

#include "../invocation.h"
#include "entries.h"

namespace php::builtins {
namespace {

template <uint32_t tags>
Value has_type(Value value) {
    return boolean(is_type(value, tags));
}

Value class_name(Value object) { return builtin_get_class(object, true); }
Value object_id(Value object) { return integer(object.object->handle); }
Value is_number_or_digits(Value value) { return is_number(read_number(value)) ? boolean(true) : undefined; }
Value random_between(Value least, Value greatest) {
    return least.lval <= greatest.lval ? integer(php_mt_rand_common(least.lval, greatest.lval)) : undefined;
}

Value is_callable(Value value) { return is_plainly_callable(value) ? boolean(true) : undefined; }

// It takes only a constant that a loaded class lacks. Template engines ask that of each attribute.
Value is_defined(Value name) {
    Text whole = text_of(name);
    size_t colon = whole.rfind(':');
    if (colon == Text::npos || colon == 0 || whole[colon - 1] != ':') return undefined;
    Text class_name = whole.substr(0, colon - 1), member = whole.substr(colon + 1);
    zval* interned = zend_hash_str_find(&CG(interned_strings), class_name.data(), class_name.size());
    Class owner = interned && ZSTR_HAS_CE_CACHE(Z_STR_P(interned)) ? ZSTR_GET_CE_CACHE(Z_STR_P(interned)) : nullptr;
    return owner && !zend_hash_str_exists(&owner->constants_table, member.data(), member.size()) ? boolean(false) : undefined;
}

constexpr Named entries[] = {
    {"defined", when<is_defined, text>},
    {"get_class", when<class_name, may_be_object>},
    {"is_array", when<has_type<array>, any>},
    {"is_bool", when<has_type<may_be_bool>, any>},
    {"is_callable", when<is_callable, array | may_be_object>},
    {"is_float", when<has_type<may_be_float>, any>},
    {"is_int", when<has_type<number>, any>},
    {"is_iterable", when<has_type<array>, any & ~may_be_object>},
    {"is_numeric", when<is_number_or_digits, any>},
    {"is_object", when<has_type<may_be_object>, any>},
    {"is_string", when<has_type<text>, any>},
    {"max", when<attempt::builtin_max, number, number, number>},
    {"min", when<attempt::builtin_min, number, number, number>},
    {"mt_rand", when<random_between, number, number>},
    {"spl_object_id", when<object_id, may_be_object>},
};

}  // namespace

constinit const Table for_values = entries;

}  // namespace php::builtins
