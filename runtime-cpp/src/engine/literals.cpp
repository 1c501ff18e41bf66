#include "literals.h"

#include <vector>

namespace php {
namespace {

std::vector<zend_array*> made_arrays;

// Reads what `compiler/codegen/src/literals.rs` writes: a letter, perhaps a number, and a semicolon.
class Reader {
public:
    explicit Reader(const char* encoded) : next(encoded) {}

    Value value() {
        char kind = *next, *end;
        zend_long number = strtoll(next + 1, &end, 10);
        next = end + 1;
        switch (kind) {
        case 'n': return null;
        case 't': return boolean(true);
        case 'f': return boolean(false);
        case 'i': return integer(number);
        case 'd': return real(float_of_bits(number));
        case 's': next += number; return literal(zend_string_init_interned(next - number, number, false));
        default: return number ? literal(array(number, kind == 'l')) : empty_array();
        }
    }

private:
    zend_array* array(uint32_t size, bool is_list) {
        auto* made = static_cast<zend_array*>(pemalloc(sizeof(zend_array), true));
        zend_hash_init(made, size, nullptr, nullptr, true);
        for (uint32_t index = 0; index < size; ++index) {
            Value key = is_list ? integer(index) : value(), element = value();
            if (key.type == IS_LONG) {
                zend_hash_index_add_new(made, key.lval, zval_at(element));
            } else {
                zend_hash_add_new(made, key.string, zval_at(element));
            }
        }
        // The second owner makes every writer copy it first.
        GC_SET_REFCOUNT(made, 2);
        GC_ADD_FLAGS(made, IS_ARRAY_IMMUTABLE);
        return made_arrays.emplace_back(made);
    }

    const char* next;
};

}  // namespace

void make_literals(const Unit& unit) {
    for (auto* row = unit.strings; row->variable; ++row) {
        *row->variable = zend_string_init_interned(row->bytes, row->length, false);
    }
    for (auto* row = unit.arrays; row->variable; ++row) *row->variable = Reader(row->bytes).value().array;
}

void free_literals() {
    for (zend_array* array : made_arrays) {
        free(HT_GET_DATA_ADDR(array));
        free(array);
    }
    made_arrays.clear();
}

}  // namespace php
