#include <php-aot/declarations.h>
#include <zend_inheritance.h>

#include "../engine/binding.h"
#include "../engine/step.h"
#include "objects.h"

namespace php {

bool declare(Frame* frame, uint32_t site) { return run_in_frame(frame, declaration_at(frame->func->op_array, site)); }

Class anonymous_class(Frame* frame, uint32_t site) {
    const zend_op* op = declaration_at(frame->func->op_array, site);
    zend_string* key = Z_STR_P(RT_CONSTANT(op, op->op1));
    auto declared = Class(zend_hash_find_ptr(EG(class_table), key));
    if (declared->ce_flags & ZEND_ACC_LINKED) return declared;
    return zend_do_link_class(declared, op->op2_type == IS_CONST ? Z_STR_P(RT_CONSTANT(op, op->op2)) : nullptr, key);
}

Value make_closure(Frame* frame, uint32_t site) {
    zend_op_array& maker = frame->func->op_array;
    zend_op_array* function = maker.dynamic_func_defs[declaration_at(maker, site)->op2.num];
    bool binds_this = has_this(frame) && !((function->fn_flags | maker.fn_flags) & ZEND_ACC_STATIC);
    Value closure = closure_as_before(*function, maker.scope, called_class(frame), binds_this ? this_object(frame) : undefined);
    if (EXPECTED(bool(closure))) return closure;
    zend_create_closure(zval_at(closure), reinterpret_cast<zend_function*>(function), maker.scope, called_class(frame),
                        binds_this ? &frame->This : nullptr);
    closure_handlers = closure.object->handlers;
    return closure;
}

void capture(Value closure, uint32_t index, Value value) {
    const zend_op_array& function = reinterpret_cast<Closure*>(closure.object)->function.op_array;
    slot_at(&static_cast<HashTable*>(ZEND_MAP_PTR_GET(function.static_variables_ptr))->arData[index].val) = value;
}

void capture_if_defined(Value closure, uint32_t index, Value stored) { capture(closure, index, dereference(stored)); }

Value file_path(Frame* frame) { return value_of(frame->func->op_array.filename); }
Value function_name(Frame* frame) { return value_of(frame->func->op_array.function_name); }

Value file_directory(Frame* frame) {
    zend_string* path = frame->func->op_array.filename;
    zend_string* directory = zend_string_init(ZSTR_VAL(path), ZSTR_LEN(path), false);
    ZSTR_LEN(directory) = zend_dirname(ZSTR_VAL(directory), ZSTR_LEN(directory));
    return value_of(directory);
}

}  // namespace php
