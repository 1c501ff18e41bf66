// A static pack's own `php`.

extern "C" int php_cli_main(int argc, char** argv);

int main(int argc, char** argv) { return php_cli_main(argc, argv); }
