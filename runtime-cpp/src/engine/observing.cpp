#include <php-aot/engine.h>
#include <php-aot/observing.h>

#include <unordered_map>

namespace php {
namespace {

struct Point {
    zend_long file;
    uint32_t function, number;

    bool operator==(const Point&) const = default;
};

struct Sightings {
    uint32_t tags;
    uint64_t count;
};

auto hash = [](const Point& point) { return size_t(point.file) + (size_t(point.function) << 20) + point.number; };
std::unordered_map<Point, Sightings, decltype(hash)> seen;

}  // namespace

void observe(zend_long file, uint32_t function, uint32_t point, Value value) {
    Sightings& sightings = seen[{file, function, point}];
    sightings.tags |= 1u << tag(referent(value));
    ++sightings.count;
}

void write_observations(FILE* file) {
    for (const auto& [point, sightings] : seen) {
        fprintf(file, "%lu %u %u %u %lu\n", point.file, point.function, point.number, sightings.tags, sightings.count);
    }
}

}  // namespace php
