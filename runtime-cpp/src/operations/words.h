// Texts that fit in a machine word with their terminator. Joining those takes no branch on their lengths. It also writes
// whole words, which hashing and comparing can read back at once, where separate bytes would make the processor wait.
#pragma once

#include <bit>

#include "text.h"

namespace php {

struct Word {
    static constexpr size_t room = 8;

    // Zeros follow the text.
    uint64_t bytes;
    size_t size;

    [[gnu::always_inline]] explicit operator bool() const { return size < room; }
};

constexpr Word no_word{0, Word::room};

// `count` is less than 8.
[[gnu::always_inline]] inline uint64_t first_bytes(uint64_t word, size_t count) { return word & ~(~0ul << 8 * count); }

[[gnu::always_inline]] inline Word word_of(const zend_string* string) {
    size_t size = ZSTR_LEN(string);
    return size < Word::room ? Word{first_bytes(word_at(string, 0), size), size} : no_word;
}

// Splits the number in halves three times, all parts at once.
[[gnu::always_inline]] inline Word word_of(zend_long number) {
    if (zend_ulong(number) >= 10'000'000) return no_word;
    uint64_t parts = uint32_t(number) / 10'000 | uint64_t(uint32_t(number) % 10'000) << 32;
    uint64_t hundreds = parts * 10'486 >> 20 & 0x0000007f0000007f;
    parts = hundreds | (parts - 100 * hundreds) << 16;
    uint64_t tens = parts * 103 >> 10 & 0x000f000f000f000f;
    parts = tens | (parts - 10 * tens) << 8;
    size_t zeros = std::countr_zero(parts | 1ul << 56) / 8;
    return {(parts | 0x3030303030303030) >> 8 * zeros, Word::room - zeros};
}

[[gnu::always_inline]] inline Word word_of(Value value) {
    return LIKELY(tag(value) == IS_STRING) ? word_of(value.string) : value.type == IS_LONG ? word_of(value.lval) : no_word;
}

// False if that is too long, or either is false.
[[gnu::always_inline]] inline Word joined(Word first, Word second) {
    return {first.bytes | second.bytes << 8 * (first.size % Word::room), first.size + second.size};
}

[[gnu::always_inline]] inline uint64_t* words_of(zend_string* string) { return reinterpret_cast<uint64_t*>(ZSTR_VAL(string)); }

[[gnu::always_inline]] inline Value new_string(Word word) {
    if (word.size <= 1) return literal(word.size ? ZSTR_CHAR(word.bytes) : ZSTR_EMPTY_ALLOC());
    Value string = unfilled_string(word.size, size_of_string(1));
    *words_of(string.string) = word.bytes;
    return string;
}

// The bytes of a string's last word, and then the added ones. Those that do not fit are lost.
[[gnu::always_inline]] inline uint64_t last_word_with(const zend_string* string, Word added) {
    size_t used = ZSTR_LEN(string) % Word::room;
    return first_bytes(word_at(string, ZSTR_LEN(string) - used), used) | added.bytes << 8 * used;
}

// False unless nothing else owns the string, and its last word has room.
[[gnu::always_inline]] inline bool append_in_place(Value text, Word added) {
    zend_string* string = text.string;
    if (text.type != IS_STRING_EX || GC_REFCOUNT(string) != 1 || ZSTR_LEN(string) % Word::room + added.size >= Word::room)
        return false;
    words_of(string)[ZSTR_LEN(string) / Word::room] = last_word_with(string, added);
    ZSTR_LEN(string) += added.size;
    zend_string_forget_hash_val(string);
    return true;
}

// Consumes `left`, which is a string.
[[gnu::always_inline]] inline Value append(Value left, Word added) {
    size_t length = ZSTR_LEN(left.string), total = length + added.size, last = length / Word::room;
    uint64_t last_word = last_word_with(left.string, added);
    Value result{{0}, IS_STRING_EX};
    if (is_counted(left) && GC_REFCOUNT(left.string) == 1) {
        result.string = static_cast<zend_string*>(enlarge(left.string, _ZSTR_STRUCT_SIZE(length), size_of_string(total)));
        ZSTR_LEN(result.string) = total;
        zend_string_forget_hash_val(result.string);
    } else {
        result = unfilled_string(total, size_of_string(total));
        put(ZSTR_VAL(result.string), {ZSTR_VAL(left.string), last * Word::room});
        if (is_counted(left)) GC_DELREF(left.string);
    }
    // If nothing spills over, the second store takes the place of the first.
    words_of(result.string)[total / Word::room] = added.bytes >> 8 >> 8 * (7 - length % Word::room);
    words_of(result.string)[last] = last_word;
    return result;
}

}  // namespace php
