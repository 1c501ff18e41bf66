#pragma once

#include <php-aot/heap.h>
#include <php-aot/value.h>

#include <string_view>

namespace php {

using Text = std::string_view;

inline Text text_of(Value string) { return {ZSTR_VAL(string.string), ZSTR_LEN(string.string)}; }

// Gives where the copy ends. Most pieces of text are shorter than the way to `memcpy`.
[[gnu::always_inline]] inline char* put(char* target, Text text) {
    const char* source = text.data();
    size_t size = text.size();
    auto both_ends = [&](size_t width) __attribute__((always_inline)) {
        memcpy(target, source, width);
        memcpy(target + size - width, source + size - width, width);
    };
    if (size < 4) {
        if (size) target[0] = source[0], target[size / 2] = source[size / 2], target[size - 1] = source[size - 1];
    } else if (size < 8) {
        both_ends(4);
    } else if (size <= 16) {
        both_ends(8);
    } else if (size <= 32) {
        both_ends(16);
    } else {
        memcpy(target, source, size);
    }
    return target + size;
}

inline size_t size_of_string(size_t length) { return ZEND_MM_ALIGNED_SIZE(_ZSTR_STRUCT_SIZE(length)); }

[[gnu::always_inline]] inline Value unfilled_string(size_t length, size_t size) {
    auto* string = static_cast<zend_string*>(allocate(size));
    GC_SET_REFCOUNT(string, 1);
    GC_TYPE_INFO(string) = GC_STRING;
    ZSTR_H(string) = 0;
    ZSTR_LEN(string) = length;
    return {{.string = string}, IS_STRING_EX};
}

// Only its terminator is filled in.
[[gnu::always_inline]] inline Value blank_string(size_t length) {
    Value string = unfilled_string(length, size_of_string(length));
    ZSTR_VAL(string.string)[length] = '\0';
    return string;
}

[[gnu::always_inline]] inline Value new_string(Text text) {
    if (text.size() <= 1) return literal(text.empty() ? ZSTR_EMPTY_ALLOC() : ZSTR_CHAR(uint8_t(text[0])));
    Value string = blank_string(text.size());
    put(ZSTR_VAL(string.string), text);
    return string;
}

// A string is padded to whole words, with anything after its terminator.
[[gnu::always_inline]] inline uint64_t word_at(const zend_string* string, size_t offset) {
    return *reinterpret_cast<const uint64_t*>(ZSTR_VAL(string) + offset);
}

[[gnu::always_inline]] inline bool are_same_text(const zend_string* first, const zend_string* second) {
    size_t length = ZSTR_LEN(first);
    if (length != ZSTR_LEN(second)) return false;
    auto difference_at = [&](size_t offset) __attribute__((always_inline)) {
        return word_at(first, offset) ^ word_at(second, offset);
    };
    size_t offset = 0;
    for (; length - offset >= 8; offset += 8) {
        if (difference_at(offset)) return false;
    }
    return !(difference_at(offset) << 8 * (7 - length % 8));
}

// Zend's hash, which reads the bytes as digits in base 33. A word at a time, it has no branches on the length to mispredict.
[[gnu::always_inline]] inline zend_ulong hash_of(zend_string* string) {
    if (EXPECTED(ZSTR_H(string))) return ZSTR_H(string);
    static constexpr auto powers = [] {
        std::array<uint64_t, 9> powers{1};
        for (size_t exponent = 1; exponent < powers.size(); ++exponent) powers[exponent] = 33 * powers[exponent - 1];
        return powers;
    }();
    uint64_t hash = 5381, all_bits = 0;
    auto add = [&](uint64_t word, size_t count) __attribute__((always_inline)) {
        all_bits |= word;
        word = (word & 0x00ff00ff00ff00ff) * powers[1] + (word >> 8 & 0x00ff00ff00ff00ff);
        word = (word & 0x0000ffff0000ffff) * powers[2] + (word >> 16 & 0x0000ffff0000ffff);
        hash = hash * powers[count] + uint32_t(word) * powers[4] + (word >> 32);
    };
    size_t length = ZSTR_LEN(string), offset = 0;
    for (; length - offset >= 8; offset += 8) add(word_at(string, offset), 8);
    add(word_at(string, offset) << 8 << 8 * (7 - length % 8), length % 8);
    // Whether a byte outside ASCII counts as negative depends on the processor.
    if (UNEXPECTED(all_bits & 0x8080808080808080)) return zend_string_hash_func(string);
    return ZSTR_H(string) = hash | 1ul << 63;
}

inline size_t offset_of(Text whole, Text part, size_t offset) {
    const char* found = zend_memnstr(whole.data() + offset, part.data(), part.size(), whole.end());
    return found ? found - whole.data() : Text::npos;
}

inline Value as_position(size_t offset) { return offset == Text::npos ? boolean(false) : integer(offset); }

// A part of `whole`.
inline Value part_of(Value whole, Text part) {
    return part.size() == ZSTR_LEN(whole.string) ? copy(whole) : new_string(part);
}

// Consumes `left`, and extends it if nothing else owns it. `added` may be all of it.
[[gnu::always_inline]] inline Value append(Value left, Text added, Text more = {}) {
    size_t length = ZSTR_LEN(left.string), total = length + added.size() + more.size();
    if (!is_counted(left) || GC_REFCOUNT(left.string) > 1 || added.data() == ZSTR_VAL(left.string)) {
        Value joined = blank_string(total);
        put(put(put(ZSTR_VAL(joined.string), text_of(left)), added), more);
        release(left);
        return joined;
    }
    auto* joined = static_cast<zend_string*>(enlarge(left.string, _ZSTR_STRUCT_SIZE(length), size_of_string(total)));
    ZSTR_LEN(joined) = total;
    zend_string_forget_hash_val(joined);
    *put(put(ZSTR_VAL(joined) + length, added), more) = '\0';
    return {{.string = joined}, IS_STRING_EX};
}

inline bool is_ascii(Text text) {
    uint64_t bits = 0, word;
    for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        memcpy(&word, text.data(), sizeof word);
        if (word & 0x8080808080808080) return false;
    }
    for (char byte : text) bits |= uint8_t(byte);
    return bits < 0x80;
}

inline bool is_name_of_utf8(Text encoding) { return encoding == "UTF-8" || encoding == "utf-8"; }

}  // namespace php
