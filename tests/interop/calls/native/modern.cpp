#include "modern.hpp"

#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace modern {

std::string reversed(std::string_view text) { return {text.rbegin(), text.rend()}; }

std::vector<std::string> split(const std::string& text, std::optional<std::string> separator) {
    std::size_t at = text.find(separator.value_or(" "));
    if (at == text.npos) return {text};
    return {text.substr(0, at), text.substr(at + 1)};
}

std::vector<std::vector<std::int64_t>> transposed(const std::vector<std::vector<std::int64_t>>& rows) {
    std::vector<std::vector<std::int64_t>> columns(rows.empty() ? 0 : rows[0].size());
    for (const auto& row : rows) {
        for (std::size_t index = 0; index < row.size(); ++index) columns.at(index).push_back(row[index]);
    }
    return columns;
}

std::optional<double> mean(std::span<const double> numbers) {
    if (numbers.empty()) return {};
    return std::accumulate(numbers.begin(), numbers.end(), 0.0) / numbers.size();
}

std::vector<bool> negated(std::vector<bool> flags) { return flags.flip(), flags; }

void fail(Fault fault) {
    switch (fault) {
    case Fault::none: return;
    case Fault::invalid: throw std::invalid_argument("invalid");
    case Fault::range: throw std::out_of_range("100%s out of range");
    case Fault::other: throw std::runtime_error("other");
    case Fault::strange: throw 1;
    }
}

std::vector<std::string> mapped(std::vector<std::string> texts, const std::function<std::string(std::string_view, int)>& change) {
    struct Witness {
        ~Witness() {
            if (std::uncaught_exceptions()) std::puts("C++ unwinds");
        }
    } witness;
    int index = 0;
    for (std::string& text : texts) text = change(text, index++);
    return texts;
}

int swallowing(std::function<void()> work) {
    try {
        if (work) work();
    } catch (...) {
    }
    return 1;
}

std::string on_another_thread(std::function<void()> work) {
    std::string outcome;
    std::thread([&] {
        try {
            work();
        } catch (const std::logic_error& error) {
            outcome = error.what();
        }
    }).join();
    return outcome;
}

void Counter::add(std::int64_t amount) {
    total += amount;
    if (on_change) on_change(total);
}

}  // namespace modern
