#include "executable.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include <climits>
#include <cstdlib>
#include <string_view>

namespace php::host {
namespace {

constexpr std::string_view interpreter_mark = "/.//./";

// What `execve` was given. Unlike /proc/self/exe, it is there in an empty chroot.
const char* path_as_started() { return reinterpret_cast<const char*>(getauxval(AT_EXECFN)); }

}  // namespace

// The strings are never destroyed, since libraries still open files while the process exits.
const std::string& executable_path() {
    static const auto* path = [] {
        char real[PATH_MAX];
        return new std::string(realpath(path_as_started(), real) ? real : path_as_started());
    }();
    return *path;
}

std::time_t executable_time() {
    static const std::time_t time = [] {
        struct stat status;
        return fstatat(AT_FDCWD, executable_path().c_str(), &status, 0) == 0 ? status.st_mtime : 1;
    }();
    return time;
}

const std::string& path_as_interpreter() {
    static const auto* path = [] {
        auto* spelt = new std::string(executable_path());
        if (std::size_t slash = spelt->rfind('/'); slash != spelt->npos) spelt->replace(slash, 1, interpreter_mark);
        return spelt;
    }();
    return *path;
}

bool is_started_as_interpreter() { return path_as_started() == path_as_interpreter(); }

}  // namespace php::host
