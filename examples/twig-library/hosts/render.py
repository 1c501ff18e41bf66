"""php-aot build --lib && python3 hosts/render.py target/debug/libpages.so"""

import ctypes
import json
import sys


class Error(ctypes.Structure):
    _fields_ = [
        ("kind", ctypes.c_int),
        ("code", ctypes.c_int64),
        ("class_name", ctypes.c_char_p),
        ("message", ctypes.c_char_p),
    ]


class String(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("size", ctypes.c_size_t)]


library = ctypes.CDLL(sys.argv[1])


def call(name: str, *arguments: object) -> None:
    function = library[f"pages_{name}"]
    function.restype = ctypes.POINTER(Error)
    if error := function(*arguments):
        message = f"{error.contents.class_name.decode()}: {error.contents.message.decode()}"
        library.php_aot_free(error)
        raise RuntimeError(message)


def text(value: str) -> tuple[bytes, ctypes.c_size_t]:
    encoded = value.encode()
    return encoded, ctypes.c_size_t(len(encoded))


def render(renderer: ctypes.c_void_p, template: str, **variables: object) -> str:
    page = String()
    call("Renderer_render", renderer, *text(template), *text(json.dumps(variables)), ctypes.byref(page))
    rendered = ctypes.string_at(page.data, page.size).decode()
    library.php_aot_free(ctypes.c_void_p(page.data))
    return rendered


renderer = ctypes.c_void_p()
call("start")
call("Renderer_new", ctypes.byref(renderer))
print(render(renderer, "order.txt.twig", name="ada", items=["tea", "scones"]), end="")
call("Renderer_free", renderer)
call("stop")
