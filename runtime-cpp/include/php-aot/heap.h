// Small blocks of Zend's heap, taken and given back with no call into its library. `memory_get_usage` sees no difference.
#pragma once

#include <array>

#include "zend.h"

namespace php {

#define PHP_BIN_SIZE(number, size, count, pages, x, y) size,
inline constexpr uint16_t bin_sizes[] = {ZEND_MM_BINS_INFO(PHP_BIN_SIZE, , )};
constexpr uint32_t bin_count = std::size(bin_sizes), no_bin = bin_count;

// How the private `zend_mm_heap` starts.
struct Heap {
    int is_custom;
    void* storage;
    size_t size, peak;
    void* free_blocks[bin_count];
};

// It counts as custom, and has no free blocks, if everything is left to Zend.
extern Heap* heap;

// Where a chunk has its notes on its pages.
extern size_t page_map_offset;

void find_heap();

// By the size in words.
inline constexpr auto bins = [] {
    std::array<uint8_t, ZEND_MM_MAX_SMALL_SIZE / 8 + 1> bins{};
    for (size_t words = 1; words < bins.size(); ++words)
        bins[words] = bins[words - 1] + (bin_sizes[bins[words - 1]] < 8 * words);
    return bins;
}();

[[gnu::always_inline]] inline uint32_t bin_for(size_t size) {
    return EXPECTED(size <= ZEND_MM_MAX_SMALL_SIZE) ? bins[(size + 7) / 8] : no_bin;
}

// What its chunk notes of the page that a block starts in: the bin of small blocks, or how many pages a large one has.
// It is 0 for a huge block, which is a chunk itself.
[[gnu::always_inline]] inline uint32_t page_of(void* block) {
    size_t offset = uintptr_t(block) % ZEND_MM_CHUNK_SIZE;
    if (UNEXPECTED(heap->is_custom || offset == 0)) return 0;
    return reinterpret_cast<uint32_t*>(static_cast<char*>(block) - offset + page_map_offset)[offset / ZEND_MM_PAGE_SIZE];
}

[[gnu::always_inline]] inline uint32_t bin_of(uint32_t page) { return EXPECTED(page >> 31) ? page & 31 : no_bin; }
[[gnu::always_inline]] inline size_t large_size(uint32_t page) { return (page & 1023) * ZEND_MM_PAGE_SIZE; }

[[gnu::always_inline]] inline void* allocate(size_t size) {
    Heap& own = *heap;
    uint32_t bin = bin_for(size);
    void* block = bin != no_bin ? own.free_blocks[bin] : nullptr;
    if (UNEXPECTED(!block)) return _emalloc(size);
    own.free_blocks[bin] = *static_cast<void**>(block);
    // Once many blocks have been freed, the next one can be anywhere.
    __builtin_prefetch(own.free_blocks[bin], 1);
    own.size += bin_sizes[bin];
    if (UNEXPECTED(own.size > own.peak)) own.peak = own.size;
    return block;
}

[[gnu::always_inline]] inline void return_to_bin(void* block, uint32_t bin) {
    Heap& own = *heap;
    if (UNEXPECTED(bin == no_bin)) return _efree(block);
    own.size -= bin_sizes[bin];
    *static_cast<void**>(block) = own.free_blocks[bin];
    own.free_blocks[bin] = block;
}

[[gnu::always_inline]] inline void deallocate(void* block) { return_to_bin(block, bin_of(page_of(block))); }

// For a block that was allocated with this size.
[[gnu::always_inline]] inline void deallocate(void* block, size_t size) {
    return_to_bin(block, UNEXPECTED(heap->is_custom) ? no_bin : bin_for(size));
}

// Keeps its first `used` bytes.
[[gnu::always_inline]] inline void* enlarge(void* block, size_t used, size_t size) {
    uint32_t page = page_of(block), bin = bin_of(page);
    if (bin == no_bin) return size <= large_size(page) ? block : _erealloc2(block, size, used);
    if (size <= bin_sizes[bin]) return block;
    void* larger = memcpy(allocate(size), block, used);
    return_to_bin(block, bin);
    return larger;
}

}  // namespace php
