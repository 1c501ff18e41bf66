// An executable replaces libc's file functions for its whole process. A library must leave its host's alone, so it
// changes only what PHP's own shared objects have imported.
#pragma once

namespace php::exports {

// Also makes PHP's symbols visible to its extensions, which they are not if the host has used `dlopen`.
void redirect_php();
void redirect_extensions();

}  // namespace php::exports
