#include "training.h"

#include <unistd.h>

#include <string>
#include <unordered_set>

#include "program.h"

namespace php::host {
namespace {

// Each gets a new name, since a program may run many times, and fork.
template <class Write>
void add_file(const char* kind, Write write) {
    std::string path = php_aot_program.training_folder.data + ("/" + std::string(kind) + ".XXXXXX");
    FILE* file = fdopen(mkstemp(path.data()), "wb");
    if (!file) return perror(path.c_str());
    write(file);
    fclose(file);
}

}  // namespace

void keep_generated_code(std::string_view text, bool is_evaluated) {
    static std::unordered_set<size_t> kept;
    if (!php_aot_program.training_folder.size || !kept.insert(std::hash<std::string_view>()(text)).second) return;
    add_file(is_evaluated ? "evaluated" : "included", [&](FILE* file) { fwrite(text.data(), 1, text.size(), file); });
}

void keep_observations() {
    if (php_aot_program.training_folder.size) add_file("observations", write_observations);
}

}  // namespace php::host
