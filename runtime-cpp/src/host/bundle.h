// The read-only tree of files that the executable carries.
#pragma once

#include <string>
#include <vector>

#include "program.h"

namespace php::host {

enum class LastLink { follow, keep };

constexpr int most_links = 40;

// What comes before the path of each entry: `<executable>.d` in a published program, and otherwise nothing.
const std::string& tree_root();

std::string path_of(const Entry& entry);

// The entry with exactly this path.
const Entry* entry_at(std::string_view path);

// The entry that `path` leads to, as the kernel would resolve it, in a program that is not published.
const Entry* resolve(const char* path, LastLink last_link);

std::vector<const Entry*> children(const Entry& folder);

// Makes the tree forget `path`, which the program has just removed from the disk.
void hide(const char* path);

}  // namespace php::host
