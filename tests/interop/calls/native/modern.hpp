#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace modern {

enum class Fault { none, invalid, range, other, strange };

std::string reversed(std::string_view text);
std::vector<std::string> split(const std::string& text, std::optional<std::string> separator);
std::vector<std::vector<std::int64_t>> transposed(const std::vector<std::vector<std::int64_t>>& rows);
std::optional<double> mean(std::span<const double> numbers);
std::vector<bool> negated(std::vector<bool> flags);
void fail(Fault fault);
std::vector<std::string> mapped(std::vector<std::string> texts, const std::function<std::string(std::string_view, int)>& change);
int swallowing(std::function<void()> work);
std::string on_another_thread(std::function<void()> work);

class Counter {
public:
    static inline int live = 0;

    explicit Counter(std::int64_t start) : total(start) { ++live; }
    Counter(const Counter& other) : total(other.total) { ++live; }
    ~Counter() { --live; }

    static std::unique_ptr<Counter> make(std::int64_t start) { return std::make_unique<Counter>(start); }
    static int count() noexcept { return live; }

    void add(std::int64_t amount);
    void watch(std::function<void(std::int64_t)> watcher) { on_change = std::move(watcher); }
    std::int64_t value() const noexcept { return total; }
    Counter plus(const Counter* other) const { return Counter(total + (other ? other->total : 0)); }

private:
    std::int64_t total;
    std::function<void(std::int64_t)> on_change;
};

}  // namespace modern
