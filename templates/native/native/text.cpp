#include "text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

std::size_t text::distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (char byte : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t index = 1; index < row.size(); ++index) {
            std::size_t best = std::min({row[index] + 1, row[index - 1] + 1, diagonal + (byte != to[index - 1])});
            diagonal = std::exchange(row[index], best);
        }
    }
    return row.back();
}
