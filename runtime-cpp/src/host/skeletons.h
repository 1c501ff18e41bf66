#pragma once

namespace php::host {

// From now on Zend compiles a file's skeleton in its place, provided that the file is what was compiled.
void swap_in_skeletons();

}  // namespace php::host
