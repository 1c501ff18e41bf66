// PHP, started as its own command line starts it.
#pragma once

#include <span>
#include <string_view>

namespace php::host {

struct Settings {
    // As in php.ini. No other file of settings is read.
    std::string_view ini;
    // Lines of `key=value`, each read as `php -d` reads it.
    std::string_view overrides;
};

// Both are false if PHP cannot start.
[[nodiscard]] bool start_module(const Settings& settings);
// The script's path takes the place of the first argument. A library has none.
[[nodiscard]] bool start_request(const char* script, std::span<char*> command_line);

// Sets `PHP_BINARY`, just as it is spelt here. Call it before the request starts.
void name_php_binary(const char* path);

// Runs the shutdown functions and destructors, and gives the exit status.
int finish_request();
void finish_module();

}  // namespace php::host
