# php-aot init --from project.yml && php-aot run -- 3 4
name: shapes
version: 1.2.0
build-mode: bin
cxx-std: c++17
cxx-flags:
  - -Wall
optimize: 2

resource:
  icon: shapes.ico

sources:
  - ./src
  - main.php
  - path: windows
    if: PHP_OS_FAMILY == "Windows"

ignore:
  - ./src/draft.php
