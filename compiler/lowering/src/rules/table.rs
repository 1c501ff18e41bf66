//! The rules, each as `pattern [if guard] => result`. The first that fits is taken.
//!
//! A pattern is a call of a built-in function, or `identical`, `element` or `to_int` for those operators. Its other names
//! stand for any expression. A result with a `?` in it fits only if that has a value.

use php_aot_ir::helper::*;
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::CastType;

use super::Rewrite::{Cast, Directory, IsType, Known};
use super::{helper, rules};

const TRUE: super::Rewrite = Known(Constant::Bool(true));

rules! { it:
    // What the build knows. A name that PHP lacks may still be declared later, so only yes is an answer.
    function_exists(name) if it.is_function(name) => TRUE;
    is_callable(name) if it.is_function(name) => TRUE;
    class_exists(name) if it.is_class(name) => TRUE;
    class_exists(name, autoloads) if it.is_class(name) && it.is_bool(autoloads) => TRUE;
    interface_exists(name) if it.is_interface(name) => TRUE;
    method_exists(class, name) if it.is_method(class, name) => TRUE;
    defined(name) if it.is_constant(name) => TRUE;
    extension_loaded(name) if it.is_extension(name) => TRUE;
    dirname(path) if it.is_own_path(path) => Directory;

    strlen(text) => Known(Constant::Int(it.string(text)?.len() as i64));
    count(list) => Known(Constant::Int(it.list(list)?.len() as i64));
    ord(text) => Known(Constant::Int((*it.string(text)?.first()?).into()));

    // A string or an array that would be made only to be looked at.
    identical(substr(text, start), part) if it.is_string(part) => helper(BUILTIN_REST_IS, [text, start, part]);
    identical(substr(text, start, length), part) if it.is_string(part) => helper(BUILTIN_SUBSTR_IS, [text, start, length, part]);
    to_int(substr(text, start)) => helper(BUILTIN_SUBSTR_TO_INT, [text, start]);
    to_int(substr(text, start, length)) => helper(BUILTIN_SUBSTR_TO_INT, [text, start, length]);
    element(explode(separator, text), index) if it.is_index(index) => helper(BUILTIN_EXPLODE_AT, [separator, text, index]);

    in_array(value, list, strict) if it.is_true(strict) => helper(BUILTIN_IN_BYTES, [value]).with(it.bits_of(list)?);
    in_array(value, list, strict) if it.is_true(strict) => helper(BUILTIN_IN_SET, [value]).with([it.set_of(list)?]);
    in_array(value, list) if it.has_only_words(list) => helper(BUILTIN_IN_WORDS, [value, list]).with([it.set_of(list)?]);
    microtime(as_float) if it.is_true(as_float) => helper(BUILTIN_MICROTIME, []);
    sprintf(format, a) if it.is_plain_format(format, 1) => helper(BUILTIN_SPRINTF, [format, a]);
    sprintf(format, a, b) if it.is_plain_format(format, 2) => helper(BUILTIN_SPRINTF, [format, a, b]);
    sprintf(format, a, b, c) if it.is_plain_format(format, 3) => helper(BUILTIN_SPRINTF, [format, a, b, c]);

    is_null(value) => IsType(Type::NULL, value);
    is_bool(value) => IsType(Type::BOOL, value);
    is_int(value) => IsType(Type::INT, value);
    is_integer(value) => IsType(Type::INT, value);
    is_long(value) => IsType(Type::INT, value);
    is_float(value) => IsType(Type::FLOAT, value);
    is_double(value) => IsType(Type::FLOAT, value);
    is_string(value) => IsType(Type::STRING, value);
    is_array(value) => IsType(Type::ARRAY, value);
    is_object(value) => IsType(Type::OBJECT, value);
    is_scalar(value) => IsType(Type::SCALAR - Type::NULL, value);
    is_resource(value) => helper(BUILTIN_IS_RESOURCE, [value]);

    boolval(value) => Cast(CastType::Bool, value);
    intval(value) => Cast(CastType::Int, value);
    floatval(value) => Cast(CastType::Float, value);
    doubleval(value) => Cast(CastType::Float, value);
    strval(value) => Cast(CastType::String, value);

    strlen(text) => helper(BUILTIN_STRLEN, [text]);
    count(list) => helper(BUILTIN_COUNT, [list]);
    sizeof(list) => helper(BUILTIN_SIZEOF, [list]);
    array_key_exists(key, array) => helper(BUILTIN_ARRAY_KEY_EXISTS, [key, array]);
    get_class(object) => helper(BUILTIN_GET_CLASS, [object]);
    func_num_args() if it.is_in_function() => helper(BUILTIN_FUNC_NUM_ARGS, []);
    ord(text) => helper(BUILTIN_ORD, [text]);
    chr(code) => helper(BUILTIN_CHR, [code]);
    substr(text, start) => helper(BUILTIN_SUBSTR, [text, start]);
    substr(text, start, length) => helper(BUILTIN_SUBSTR, [text, start, length]);
    sqrt(number) => helper(BUILTIN_SQRT, [number]);
    floor(number) => helper(BUILTIN_FLOOR, [number]);
    ceil(number) => helper(BUILTIN_CEIL, [number]);
    round(number) => helper(BUILTIN_ROUND, [number]);
    round(number, places) if it.is_index(places) => helper(BUILTIN_ROUND_TO, [number, places]);
    sin(number) => helper(BUILTIN_SIN, [number]);
    cos(number) => helper(BUILTIN_COS, [number]);
    tan(number) => helper(BUILTIN_TAN, [number]);
    atan(number) => helper(BUILTIN_ATAN, [number]);
    exp(number) => helper(BUILTIN_EXP, [number]);
    log(number) => helper(BUILTIN_LOG, [number]);
    atan2(y, x) => helper(BUILTIN_ATAN2, [y, x]);
    fmod(left, right) => helper(BUILTIN_FMOD, [left, right]);
    pow(base, exponent) if it.is_index(exponent) => helper(BUILTIN_POW, [base, exponent]);
    abs(number) => helper(BUILTIN_ABS, [number]);
    intdiv(left, right) => helper(BUILTIN_INTDIV, [left, right]);
    min(left, right) => helper(BUILTIN_MIN, [left, right]);
    max(left, right) => helper(BUILTIN_MAX, [left, right]);
}
