// Uses the C++ wrappers. With an argument, it makes that many calls instead.
#include <fcntl.h>
#include <my_shop.hpp>

#include <csignal>
#include <iostream>
#include <thread>

extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();

template <class Call>
void show(const char* name, Call call) {
    try {
        auto result = call();
        std::cout << name << ": " << result << '\n';
    } catch (const php_aot::Error& error) {
        std::cout << name << ": error " << error.kind << ' ' << error.class_name << ' ' << error.code << ' '
                  << error.what() << '\n';
    }
}

auto failing(int how) {
    return [how] { return my_shop::fail(how), "no error"; };
}

int make_calls(int count) {
    int caught = 0;
    for (int round = 0; round < count; ++round) {
        my_shop::repeat({"some text that is too long to be kept inline"}, std::vector<int64_t>{2});
        try {
            my_shop::fail(1 + round % 2);
        } catch (const php_aot::Error&) {
            ++caught;
        }
    }
    return caught;
}

void look_for_leaks(int count) {
    my_shop::Runtime php;
    make_calls(5000);
    size_t before = __sanitizer_get_current_allocated_bytes();
    int caught = make_calls(count);
    // Printing allocates a buffer, so it comes last.
    bool has_leaked = __sanitizer_get_current_allocated_bytes() >= before + count / 10;
    std::cout << caught << " caught\n" << (has_leaked ? "leak\n" : "no leak\n");
}

void show_values() {
    show("strings", [] { return my_shop::greet("é", std::nullopt) + my_shop::greet({}, "Dr"); });
    show("scalars", [] { return *my_shop::halve(3, false) + *my_shop::halve({}, true) + my_shop::halve({}, false).has_value(); });
    show("lists", [] { return my_shop::repeat({"a", std::string(1, '\0')}, std::vector<int64_t>{1, 3}).at(1).size(); });
    show("wrong element", [] { return my_shop::repeat({}, std::nullopt).size(); });
    show("objects", [] {
        my_shop::Cart cart("Ada");
        cart.add({1.5, 2});
        double total = cart.total(&cart) + my_shop::Cart::find("").has_value();
        cart.delete_();
        return total + cart.total(nullptr);
    });
}

int main(int argc, char** argv) {
    if (argc > 1) return look_for_leaks(std::stoi(argv[1])), 0;
    auto handler = +[](int) {};
    std::signal(SIGINT, handler);
    show("before the start", my_shop::calls);
    std::optional<my_shop::Cart> stale;
    {
        my_shop::Runtime php;
        show("started twice", [] { return my_shop::Runtime(), 0; });
        show("signals are the host's",
             [&] { return std::signal(SIGINT, handler) == handler && std::signal(SIGPIPE, SIG_DFL) == SIG_DFL; });
        show("files are the host's", [] { return open("greeting.txt", O_RDONLY); });
        show_values();
        std::thread([] { show("another thread", my_shop::calls); }).join();
        show("exception", failing(1));
        show("exit", failing(2));
        show("nested", [] { return my_shop::nested(0) + my_shop::nested(1); });
        show("state is kept", [] { return my_shop::calls(), my_shop::calls(); });
        stale = my_shop::Cart::find("Grace");
    }
    for (int how : {3, 4}) {
        my_shop::Runtime php;
        show("state is new", my_shop::calls);
        show("stale object", [&] { return stale->total(nullptr); });
        show_values();
        show("fatal error", [&] { return how == 3 ? my_shop::nested(how) : (my_shop::fail(how), 0); });
        show("after it", my_shop::calls);
    }
}
