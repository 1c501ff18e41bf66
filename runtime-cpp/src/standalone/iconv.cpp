// iconv for a static executable. glibc's loads a shared library for nearly every character set.

#include "../host/libc.h"

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "charsets.h"

namespace php::charsets {
namespace {

using Bytes = std::basic_string_view<unsigned char>;

constexpr char32_t byte_order_mark = 0xfeff, last_code_point = 0x10ffff;

constexpr bool is_surrogate(char32_t unit) { return unit >= 0xd800 && unit <= 0xdfff; }

enum class Form { table, utf8, utf16, ucs2, utf32 };

struct Decoded {
    char32_t code_point;
    std::size_t length;
    // EILSEQ, or EINVAL for a character that the input ends in.
    int error = 0;
};

constexpr Decoded illegal{0, 1, EILSEQ}, incomplete{0, 0, EINVAL};

struct Codec {
    Form form;
    bool is_big_endian = false;
    // The name leaves the byte order to a mark at the start of the text.
    bool awaits_mark = false;
    const Table* table = nullptr;

    Decoded decode(Bytes input) const {
        if (form == Form::table) return decode_by_table(input);
        if (form == Form::utf8) return decode_utf8(input);
        if (input.size() < unit_size()) return incomplete;
        char32_t first = unit(input);
        if (!is_surrogate(first) && first <= last_code_point) return {first, unit_size()};
        if (form != Form::utf16 || first >= 0xdc00) return {0, unit_size(), EILSEQ};
        if (input.size() < 4) return incomplete;
        char32_t second = unit(input.substr(2));
        if (second < 0xdc00 || second > 0xdfff) return {0, 2, EILSEQ};
        return {0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00), 4};
    }

    // False if the character set lacks it.
    bool encode(char32_t code_point, std::string& output) const {
        if (form == Form::table) return encode_by_table(code_point, output);
        if (form == Form::utf8) {
            int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
            output += char((following ? 0xff80 >> following : 0) | code_point >> 6 * following);
            while (following--) output += char(0x80 | (code_point >> 6 * following & 0x3f));
        } else if (code_point < 0x10000 || form == Form::utf32) {
            append_unit(code_point, output);
        } else if (form == Form::utf16) {
            append_unit(0xd800 + ((code_point - 0x10000) >> 10), output);
            append_unit(0xdc00 + (code_point & 0x3ff), output);
        }
        return code_point < 0x10000 || form != Form::ucs2;
    }

    // Gives the length of the mark, if `input` starts with one.
    std::size_t read_mark(Bytes input) {
        if (!awaits_mark || input.size() < unit_size()) return 0;
        awaits_mark = false;
        for (bool order : {true, false}) {
            is_big_endian = order;
            if (unit(input) == byte_order_mark) return unit_size();
        }
        return 0;
    }

private:
    std::size_t unit_size() const { return form == Form::utf32 ? 4 : 2; }
    int shift(std::size_t index) const { return 8 * (is_big_endian ? unit_size() - 1 - index : index); }

    char32_t unit(Bytes input) const {
        char32_t value = 0;
        for (std::size_t index = 0; index < unit_size(); index++) value |= char32_t(input[index]) << shift(index);
        return value;
    }

    void append_unit(char32_t value, std::string& output) const {
        for (std::size_t index = 0; index < unit_size(); index++) output += char(value >> shift(index));
    }

    static Decoded decode_utf8(Bytes input) {
        if (input[0] < 0x80) return {input[0], 1};
        if (input[0] < 0xc2 || input[0] > 0xf4) return illegal;
        std::size_t length = 2 + (input[0] >= 0xe0) + (input[0] >= 0xf0);
        char32_t code_point = input[0] & 0x7f >> length;
        for (std::size_t index = 1; index < length; index++) {
            if (index == input.size()) return incomplete;
            if ((input[index] & 0xc0) != 0x80) return illegal;
            code_point = code_point << 6 | (input[index] & 0x3f);
        }
        bool is_shortest = code_point >= (length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000);
        return is_shortest && !is_surrogate(code_point) && code_point <= last_code_point ? Decoded{code_point, length} : illegal;
    }

    Decoded decode_by_table(Bytes input) const {
        auto first_from = [&](unsigned bytes) {
            auto found = std::ranges::lower_bound(table->mappings, bytes, {}, &Mapping::bytes);
            return found == table->mappings.end() ? Mapping{} : *found;
        };
        if (Mapping single = first_from(input[0]); single.bytes == input[0]) return {single.code_point, 1};
        if (first_from(input[0] << 8).bytes >> 8 != input[0]) return illegal;
        if (input.size() < 2) return incomplete;
        Mapping pair = first_from(input[0] << 8 | input[1]);
        return pair.bytes == (input[0] << 8 | input[1]) ? Decoded{pair.code_point, 2} : illegal;
    }

    bool encode_by_table(char32_t code_point, std::string& output) const {
        static auto* reversed_tables = new std::map<const Table*, std::vector<Mapping>>;
        std::vector<Mapping>& reversed = (*reversed_tables)[table];
        if (reversed.empty()) {
            reversed.assign(table->mappings.begin(), table->mappings.end());
            std::ranges::stable_sort(reversed, {}, &Mapping::code_point);
        }
        auto found = std::ranges::lower_bound(reversed, code_point, {}, &Mapping::code_point);
        if (found == reversed.end() || found->code_point != code_point) return false;
        if (found->bytes > 0xff) output += char(found->bytes >> 8);
        output += char(found->bytes);
        return true;
    }
};

std::string in_capitals(std::string_view text) {
    std::string capitals(text);
    for (char& letter : capitals) letter = toupper(static_cast<unsigned char>(letter));
    return capitals;
}

std::optional<Codec> codec_named(std::string_view given) {
    std::string name = in_capitals(given.substr(0, given.find('/')));
    std::erase_if(name, [](unsigned char letter) { return !isalnum(letter); });
    if (name.empty() || name == "UTF8") return Codec{Form::utf8};
    const std::pair<std::string_view, Codec> wide[] = {
        {"UTF16", {Form::utf16, false, true}},
        {"UTF32", {Form::utf32, false, true}},
        {"UCS2", {Form::ucs2}},
        {"UCS4", {Form::utf32, true}},
    };
    for (auto [stem, codec] : wide) {
        if (name == stem) return codec;
        if (name == std::string(stem) + "BE" || name == std::string(stem) + "LE") return Codec{codec.form, name.ends_with("BE")};
    }
    for (const Table& table : tables) {
        if (strstr(table.names, (' ' + name + ' ').c_str())) return Codec{.form = Form::table, .table = &table};
    }
    return {};
}

struct Converter {
    Codec from, to;
    bool transliterates, ignores;

    // False if the character cannot be written.
    bool write(char32_t code_point, std::string& output) const {
        if (to.awaits_mark) to.encode(byte_order_mark, output);
        if (to.encode(code_point, output)) return true;
        if (!transliterates) return ignores;
        auto found = std::ranges::lower_bound(transliterations, code_point, {}, &Transliteration::code_point);
        bool is_known = found != transliterations.end() && found->code_point == code_point;
        for (char letter : std::string_view(is_known ? found->ascii : "?")) to.encode(letter, output);
        return true;
    }

    // Gives the `errno` that stopped it, or 0.
    int convert(char*& input, std::size_t& left, char*& output, std::size_t& room) {
        auto rest = [&] { return Bytes(reinterpret_cast<unsigned char*>(input), left); };
        auto skip = [&](std::size_t length) { input += length, left -= length; };
        skip(from.read_mark(rest()));
        for (std::string encoded; left > 0; encoded.clear()) {
            Decoded next = from.decode(rest());
            if (next.error && !(ignores && next.error == EILSEQ)) return next.error;
            if (!next.error && !write(next.code_point, encoded)) return EILSEQ;
            if (encoded.size() > room) return E2BIG;
            to.awaits_mark &= encoded.empty();
            output = std::ranges::copy(encoded, output).out;
            room -= encoded.size();
            skip(next.length);
        }
        return 0;
    }
};

}  // namespace
}  // namespace php::charsets

using namespace php::charsets;
using php::host::fail;

extern "C" {

iconv_t REPLACED(iconv_open)(const char* to, const char* from) {
    auto decoder = codec_named(from), encoder = codec_named(to);
    if (!decoder || !encoder) return iconv_t(std::intptr_t(fail(EINVAL)));
    auto asks_for = [options = in_capitals(to)](const char* option) { return options.find(option) != options.npos; };
    return new Converter{*decoder, *encoder, asks_for("TRANSLIT"), asks_for("IGNORE")};
}

size_t REPLACED(iconv)(iconv_t converter, char** input, size_t* left, char** output, size_t* room) {
    // None of the character sets has a state to shift out of.
    if (!input || !*input) return 0;
    int error = static_cast<Converter*>(converter)->convert(*input, *left, *output, *room);
    return error ? fail(error) : 0;
}

int REPLACED(iconv_close)(iconv_t converter) {
    delete static_cast<Converter*>(converter);
    return 0;
}

}  // extern "C"
