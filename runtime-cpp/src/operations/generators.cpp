#include <php-aot/generators.h>
#include <php-aot/resumption.h>
#include <zend_vm.h>

#include "../engine/binding.h"
#include "../engine/versions.h"

namespace php {
namespace {

// What passes from the call's frame to the generator's.
constexpr uint32_t moved_flags =
    ZEND_CALL_CLOSURE | ZEND_CALL_FREE_EXTRA_ARGS | ZEND_CALL_HAS_EXTRA_NAMED_PARAMS | ZEND_CALL_HAS_SYMBOL_TABLE;

bool is_started(Frame* frame) { return ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR; }
uint32_t& spare_word(Frame* frame, uint32_t index) { return slot(frame, index).spare; }

// Thrown into a generator that is being destroyed: it runs the `finally` blocks, and nothing can catch it. Zend makes
// no object for that, so this one is outside the object store, and takes no id.
zend_object closing;

void throw_closing() {
    if (!closing.ce) {
        zend_object* model = zend_create_graceful_exit();
        closing.gc = model->gc;
        closing.ce = model->ce;
        closing.handlers = model->handlers;
        GC_ADD_FLAGS(&closing, GC_NOT_COLLECTABLE);
        OBJ_RELEASE(model);
    }
    GC_ADDREF(&closing);
    EG(exception) = &closing;
}

}  // namespace

bool yield_after_dropping(Frame* frame, uint32_t index, Value key, Value value) {
    zend_generator* generator = generator_of(frame);
    if (UNEXPECTED(generator->flags & ZEND_GENERATOR_FORCED_CLOSE)) {
        zend_throw_error(nullptr, "Cannot yield from finally in a force-closed generator");
        discard(key);
        discard(value);
        return false;
    }
    key = numbered(generator, key);
    replace(slot_at(&generator->value), value);
    replace(slot_at(&generator->key), key);
    if (UNEXPECTED(EG(exception))) return false;
    wait_at(frame, &temporary(frame, Temporary{}), index);
    return true;
}

void throw_if_closing(Frame* frame) {
    if (frame->opline == closing_instruction(frame->func->op_array)) throw_closing();
}

Value start_generator(Frame* frame, Slot* temporaries, uint32_t number) {
    const zend_op_array& function = frame->func->op_array;
    resumption_slot(temporaries) = integer(zend_long(yield_at(function, 0) + past_yield));
    suspend(frame, temporaries, number);
    sent_slot(temporaries) = undefined;
    temporary(frame, Temporary::finally) = undefined;
    size_t size = zend_vm_calc_used_stack(ZEND_CALL_NUM_ARGS(frame), frame->func);
    auto* kept = static_cast<Frame*>(memcpy(emalloc(size), frame, size));

    Value made = undefined;
    object_init_ex(zval_at(made), zend_ce_generator);
    auto* generator = reinterpret_cast<zend_generator*>(made.object);
    generator->execute_data = kept;
    note_function(generator);
    code_of(generator) = native_of(frame->func)->entry;
    ZVAL_OBJ(&generator->execute_fake.This, made.object);
    kept->return_value = reinterpret_cast<zval*>(generator);
    kept->prev_execute_data = nullptr;
    // It stands as if on the instruction before the first `yield`, which is still outside of any `try`.
    kept->opline = yield_at(function, 0) - 1 + past_yield;
    if (has_this(frame)) {
        Z_ADDREF(frame->This);
        ZEND_ADD_CALL_FLAG(kept, ZEND_CALL_RELEASE_THIS);
    }
    ZEND_ADD_CALL_FLAG(kept, ZEND_CALL_TOP_FUNCTION | ZEND_CALL_ALLOCATED | ZEND_CALL_GENERATOR);
    ZEND_DEL_CALL_FLAG(frame, moved_flags);
    unlink(frame);
    return made;
}

Value finish_generator(Frame* frame, Value result) {
    if (!is_started(frame)) {
        abandon(frame);
        return thrown;
    }
    zend_generator* generator = generator_of(frame);
    if (!result && EG(exception) == &closing) {
        GC_DELREF(&closing);
        EG(exception) = nullptr;
    }
    slot_at(&generator->retval) = result;
    unlink(frame);
    zend_generator_close(generator, true);
    return null;
}

Value yield_from(Frame* frame, uint32_t index, Value source) {
    temporary(frame, Temporary::operand) = source;
    frame->opline = yield_at(frame->func->op_array, index);
    bool has_suspended = zend_vm_call_opcode_handler(frame) < 0;
    // The handler leaves its frame's instruction unset when it suspends.
    if (has_suspended) frame->opline = yield_at(frame->func->op_array, index) + past_yield;
    return has_suspended ? boolean(true) : unless_thrown(boolean(false));
}

void spill(Frame* frame, uint32_t index, Instance instance) {
    zend_object_store_ctor_failed(instance.object);
    slot(frame, index) = value_of(instance.object);
}

void restore(Frame* frame, uint32_t index, Instance& instance) {
    instance.object = take(slot(frame, index)).object;
    GC_DEL_FLAGS(instance.object, IS_OBJ_DESTRUCTOR_CALLED);
}

void spill(Frame* frame, uint32_t index, Callee callee) {
    spill(frame, index, callee.function);
    spare_word(frame, index) = callee.flags;
    slot(frame, index + 1) =
        Value{{zend_long(callee.target)}, callee.flags & ZEND_CALL_RELEASE_THIS ? IS_OBJECT_EX : uint32_t(IS_LONG)};
    slot(frame, index + 2) = callee.flags & ZEND_CALL_CLOSURE ? value_of(ZEND_CLOSURE_OBJECT(callee.function)) : undefined;
}

void restore(Frame* frame, uint32_t index, Callee& callee) {
    restore(frame, index, callee.function);
    callee.flags = spare_word(frame, index);
    callee.entry = entry_of(callee.function);
    callee.target = take(slot(frame, index + 1)).object;
    take(slot(frame, index + 2));
}

void spill(Frame* frame, uint32_t index, OpenCall call) {
    uint32_t flags = ZEND_CALL_INFO(call.frame) & ~ZEND_CALL_ALLOCATED, count = ZEND_CALL_NUM_ARGS(call.frame);
    spill(frame, index + 1, Callee{call.frame->func, Z_PTR(call.frame->This), flags, nullptr});
    Value arguments = value_of(zend_new_array(count));
    for (uint32_t position = 0; position < count; ++position) {
        if (Slot& sent = slot(call.frame, position)) zend_hash_index_add_new(arguments.array, position, zval_at(sent));
    }
    slot(frame, index) = arguments;
    spare_word(frame, index) = count;
    bool has_named = flags & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS;
    slot(frame, index + 4) = has_named ? value_of(call.frame->extra_named_params) : undefined;
    zend_vm_stack_free_call_frame(call.frame);
}

void restore(Frame* frame, uint32_t index, OpenCall& call) {
    Callee callee;
    restore(frame, index + 1, callee);
    uint32_t count = spare_word(frame, index);
    call = open_call(callee, count);
    Value arguments = take(slot(frame, index));
    for (uint32_t position = 0; position < count; ++position) {
        zval* sent = zend_hash_index_find(arguments.array, position);
        send(call, position, sent ? copy(slot_at(sent)) : undefined);
    }
    release(arguments);
    call.frame->extra_named_params = take(slot(frame, index + 4)).array;
}

}  // namespace php
