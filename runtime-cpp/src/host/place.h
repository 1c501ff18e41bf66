// Where a path leads in a published program, whose tree lies over the folder `<executable>.d` of the disk.
// In a program that was only built, every path leads to the disk as it is.
#pragma once

#include <string>

#include "bundle.h"

namespace php::host {

class Place {
public:
    explicit Place(const char* path, LastLink last_link = LastLink::follow);
    Place(const Place&) = delete;

    // Null unless the tree has it.
    const Entry* entry() const { return found; }

    // The path for the kernel, which knows nothing of the tree's folders and links.
    const char* on_disk() const { return real.empty() ? given : real.c_str(); }

    // As `on_disk`, after making those of the tree's folders that a new file there needs.
    const char* for_creating() const;

    // Whether the tree's folder here could be made on the disk, and written to.
    bool is_writable() const;

private:
    const char* given;
    // Empty if the path never comes near the tree.
    std::string real;
    const Entry* found = nullptr;
};

// As `chdir`, also into a folder that only the tree has.
int change_folder(const char* path);

// Null unless the working folder is one of those.
const std::string* working_folder_in_tree();

}  // namespace php::host
