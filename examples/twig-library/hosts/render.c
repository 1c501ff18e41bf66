/* php-aot build --lib=static && cc hosts/render.c $(pkg-config --cflags --libs target/debug/pages.pc) -o render */
#include <pages.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(php_aot_error *error) {
    if (!error) return;
    fprintf(stderr, "%s: %s\n", error->class_name, error->message);
    php_aot_free(error);
    exit(1);
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "order.txt.twig";
    const char *variables = "{\"name\": \"ada\", \"items\": [\"tea\", \"scones\"]}";
    pages_Renderer *renderer;
    php_aot_string page;

    check(pages_start());
    check(pages_Renderer_new(&renderer));
    check(pages_Renderer_render(renderer, name, strlen(name), variables, strlen(variables), &page));
    fwrite(page.data, 1, page.size, stdout);
    php_aot_free(page.data);
    check(pages_Renderer_free(renderer));
    check(pages_stop());
}
