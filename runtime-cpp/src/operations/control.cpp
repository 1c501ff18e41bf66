#include <php-aot/control.h>
#include <zend_vm.h>

#include "../engine/binding.h"
#include "../engine/step.h"
#include "../engine/versions.h"
#include "keys.h"

namespace php {
namespace {

constexpr Value no_case{{ZEND_LONG_MIN}, IS_LONG};

uint32_t offset_of(Frame* frame, Slot& slot) { return reinterpret_cast<char*>(&slot) - reinterpret_cast<char*>(frame); }

}  // namespace

bool echo(Value value) {
    Value text = to_string(value);
    if (text && ZSTR_LEN(text.string) > 0) zend_write(ZSTR_VAL(text.string), ZSTR_LEN(text.string));
    release(text);
    return !EG(exception);
}

Value include(Frame* frame, Value path_or_code, Inclusion kind) {
    // The included code links to this frame and shares its variables, so a step's frame will not do.
    Slot &operand = temporary(frame, Temporary::operand), &result = temporary(frame, Temporary::result);
    operand = copy(path_or_code);
    result = undefined;
    zend_op op{};
    op.opcode = ZEND_INCLUDE_OR_EVAL;
    op.extended_value = uint32_t(kind);
    op.lineno = frame->opline->lineno;
    op.op1_type = op.result_type = IS_TMP_VAR;
    op.op1.var = offset_of(frame, operand);
    op.result.var = offset_of(frame, result);
    zend_vm_set_opcode_handler(&op);
    run_in_frame(frame, &op);
    return unless_thrown(unwrapped(result));
}

void exit_program(Value status) { Step(exit_opcode).consume(Step::first, status).run(); }
void throw_value(Value exception) { Step(ZEND_THROW).consume(Step::first, exception).run(); }
void unhandled_match(Value subject) { Step(ZEND_MATCH_ERROR).borrow(Step::first, subject ? subject : null).run(); }

bool catches(zend_string* class_name, Site* site) {
    zend_exception_restore();
    if (!site->key) site->key = zend_lookup_class_ex(class_name, nullptr, ZEND_FETCH_CLASS_NO_AUTOLOAD);
    return site->key && instanceof_function(EG(exception)->ce, Class(site->key));
}

bool is_exiting() { return zend_is_unwind_exit(EG(exception)); }

Value take_exception() {
    zend_object* exception = EG(exception);
    EG(exception) = nullptr;
    return value_of(exception);
}

void rethrow(Value exception) { EG(exception) = exception.object; }

void chain_exception(Value superseded) {
    bool is_leaving = is_exiting() || zend_is_graceful_exit(EG(exception));
    if (tag(superseded) != IS_OBJECT || is_leaving || zend_is_graceful_exit(superseded.object)) return;
    zend_exception_set_previous(EG(exception), copy(superseded).object);
}

Value case_slowly(Value subject, zend_string* name, Value table, bool is_strict) {
    bool has_integers = zend_hash_get_current_key_type(table.array) == HASH_KEY_IS_LONG;
    if (has_integers && referent(subject).type == IS_LONG) return referent(subject);
    if (is_strict) return read(subject, name) ? no_case : thrown;

    Frame* frame = EG(current_execute_data);
    const zend_op* line = frame->opline;
    zend_ulong number;
    zend_string* text;
    zval* entry;
    ZEND_HASH_FOREACH_KEY_VAL (table.array, number, text, entry) {
        at_line(frame, Z_LVAL_P(entry) >> 32);
        Value value = read(subject, name), matches = value ? equal(value, text ? literal(text) : integer(number)) : thrown;
        frame->opline = line;
        if (matches.type != IS_FALSE) return matches ? integer(text ? uint32_t(Z_LVAL_P(entry)) : number) : thrown;
    }
    ZEND_HASH_FOREACH_END();
    return no_case;
}

[[gnu::flatten]] Value string_case(Value subject, zend_string* name, Value table, bool is_strict) {
    if (tag(referent(subject)) != IS_STRING) return case_slowly(subject, name, table, is_strict);
    return case_of_string(referent(subject).string, table.array);
}

Value case_of_string(zend_string* subject, zend_array* table) {
    Slot* entry = Key(subject, 0).find(table);
    return entry ? integer(uint32_t(entry->lval)) : no_case;
}

Silence begin_silence() { return {Step(ZEND_BEGIN_SILENCE).value().lval}; }

void release(Silence silence) {
    if (E_HAS_ONLY_FATAL_ERRORS(EG(error_reporting)) && !E_HAS_ONLY_FATAL_ERRORS(silence.level))
        EG(error_reporting) = silence.level;
}

bool handle_interrupt() {
    zend_atomic_bool_store_ex(&EG(vm_interrupt), false);
    if (zend_atomic_bool_load_ex(&EG(timed_out))) zend_timeout();
#ifdef ZEND_HAS_OOM
    // Late releases of 8.2 report that memory has run out only here.
    if (ZEND_HAS_OOM()) {
        zend_handle_delayed_oom();
        return !EG(exception);
    }
#endif
    if (zend_interrupt_function) zend_interrupt_function(EG(current_execute_data));
    return !EG(exception);
}

bool tick(uint32_t interval) { return Step(ZEND_TICKS, interval).run(); }

Value assertion_text(zend_string* source, Site* site) {
    if (!site->value) {
        zend_string* code = zend_strpprintf(0, "<?php f(%s);", ZSTR_VAL(source));
        zend_arena* arena;
        zend_ast* file = zend_compile_string_to_ast(code, &arena, ZSTR_EMPTY_ALLOC());
        zend_ast* arguments = zend_ast_get_list(file)->child[0]->child[1];
        site->value = zend_new_interned_string(zend_ast_export("assert(", zend_ast_get_list(arguments)->child[0], ")"));
        zend_ast_destroy(file);
        zend_arena_destroy(arena);
        zend_string_release(code);
    }
    return literal(static_cast<zend_string*>(site->value));
}

}  // namespace php
