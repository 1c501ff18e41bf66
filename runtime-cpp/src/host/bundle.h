// The read-only tree of files that the executable carries.
#pragma once

#include <vector>

#include "program.h"

namespace php::host {

enum class LastLink { follow, keep };

// The entry with exactly this path.
const Entry* entry_at(std::string_view path);

// The entry that `path` leads to, as the kernel would resolve it.
const Entry* resolve(const char* path, LastLink last_link);

std::vector<const Entry*> children(const Entry& folder);

// Makes the tree forget `path`, which the program has just removed from the disk.
void hide(const char* path);

}  // namespace php::host
