// The heap's layout is private, and differs between builds of one version. So it is used only if it passes a trial.
#include <php-aot/heap.h>

#include <algorithm>

namespace php {
namespace {

Heap left_to_zend{.is_custom = true, .storage = nullptr, .size = 0, .peak = 0, .free_blocks = {}};

constexpr size_t trial_size = 64;

// A hardened heap, as that of PHP 8.4, keeps a scrambled copy of each link between its free blocks.
bool has_plain_free_lists(const Heap& own) {
    uint32_t bin = bin_for(trial_size);
    auto* block = static_cast<void**>(_ecalloc(1, trial_size));
    void* next = own.free_blocks[bin];
    size_t size = own.size;
    _efree(block);
    return own.free_blocks[bin] == block && own.size == size - trial_size && own.peak >= size && block[0] == next &&
           std::ranges::none_of(block + 1, block + trial_size / sizeof *block, [](void* word) { return word; });
}

bool find_page_map() {
    constexpr size_t large_pages = 3, furthest = 2048;
    void *small = _emalloc(trial_size), *large = _emalloc(large_pages * ZEND_MM_PAGE_SIZE);
    auto fits = [&] {
        return bin_of(page_of(small)) == bin_for(trial_size) && page_of(large) == (1 << 30 | large_pages);
    };
    for (page_map_offset = 0; page_map_offset <= furthest && !fits();) page_map_offset += sizeof(void*);
    _efree(large);
    _efree(small);
    return page_map_offset <= furthest;
}

}  // namespace

Heap* heap = &left_to_zend;
size_t page_map_offset;

void find_heap() {
    if (!is_zend_mm() || ZEND_DEBUG) return;
    heap = reinterpret_cast<Heap*>(zend_mm_get_heap());
    if (!has_plain_free_lists(*heap) || !find_page_map()) heap = &left_to_zend;
}

}  // namespace php
