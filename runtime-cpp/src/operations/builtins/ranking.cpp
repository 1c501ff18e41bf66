#include "ranking.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace php::builtins {

uint64_t rank_of(double number) {
    // The sum makes the two zeros one.
    auto bits = std::bit_cast<int64_t>(number + 0.0);
    return bits < 0 ? ~bits : rank_of(bits);
}

// Few items are sorted by insertion. Others go by one byte after another, of those in which they differ.
void sort_by_rank(std::vector<Ranked>& items) {
    constexpr size_t few = 48;
    if (items.size() <= few) {
        for (size_t next = 1; next < items.size(); ++next) {
            for (size_t at = next; at > 0 && items[at].rank < items[at - 1].rank; --at) std::swap(items[at], items[at - 1]);
        }
        return;
    }
    uint64_t differing = 0;
    for (const Ranked& item : items) differing |= item.rank ^ items[0].rank;
    std::vector<Ranked> moved(items.size());
    while (differing) {
        int shift = std::countr_zero(differing);
        uint32_t starts[256] = {};
        for (const Ranked& item : items) ++starts[uint8_t(item.rank >> shift)];
        std::exclusive_scan(starts, std::end(starts), starts, 0u);
        for (const Ranked& item : items) moved[starts[uint8_t(item.rank >> shift)]++] = item;
        items.swap(moved);
        differing &= ~(0xfful << shift);
    }
}

}  // namespace php::builtins
