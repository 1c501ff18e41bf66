// Prints the tables of `src/standalone/charsets.h` as C++, by asking the iconv of the machine that builds.

#include <iconv.h>

#include <cctype>
#include <clocale>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace {

// The names of each character set, of which iconv is given the first.
std::vector<std::string> charsets() {
    std::vector<std::string> all{
        "ASCII US-ASCII ANSI_X3.4-1968", "KOI8-R", "KOI8-U", "MACINTOSH MAC", "MAC-CYRILLIC", "TIS-620",
        "CP874 WINDOWS-874", "SJIS SHIFT_JIS", "CP932 SJIS-WIN WINDOWS-31J MS932", "EUC-JP", "GBK CP936 MS936",
        "GB2312 EUC-CN", "BIG5 CP950", "EUC-KR", "CP949 UHC",
    };
    const int latin[] = {0, 1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 0, 0, 7, 8, 9, 10};
    for (int part = 1; part <= 16; part++) {
        if (part == 12) continue;
        all.push_back("ISO-8859-" + std::to_string(part) + (latin[part] ? " LATIN" + std::to_string(latin[part]) : ""));
    }
    for (int page = 1250; page <= 1258; page++) all.push_back("CP" + std::to_string(page) + " WINDOWS-" + std::to_string(page));
    for (int page : {437, 737, 775, 850, 852, 855, 857, 858, 860, 861, 862, 863, 865, 866, 869}) {
        all.push_back("CP" + std::to_string(page) + " IBM" + std::to_string(page) + " " + std::to_string(page));
    }
    return all;
}

std::optional<std::string> convert(iconv_t converter, std::string input) {
    char output[32], *from = input.data(), *to = output;
    std::size_t left = input.size(), room = sizeof output;
    bool has_failed = iconv(converter, &from, &left, &to, &room) == std::size_t(-1);
    // Some hold a letter back, in case an accent follows.
    iconv(converter, nullptr, nullptr, &to, &room);
    return has_failed ? std::nullopt : std::optional(std::string(output, to));
}

// Gives whether `input` is one character.
bool print_mapping(iconv_t decoder, unsigned bytes, const std::string& input) {
    auto unit = convert(decoder, input);
    if (!unit || unit->size() != 2) return false;
    printf("{%u,%u},", bytes, static_cast<unsigned char>((*unit)[0]) << 8 | static_cast<unsigned char>((*unit)[1]));
    return true;
}

void print_mappings(iconv_t decoder) {
    std::vector<unsigned> leads;
    for (unsigned byte = 0; byte < 256; byte++) {
        if (!print_mapping(decoder, byte, {char(byte)})) leads.push_back(byte);
    }
    for (unsigned lead : leads) {
        for (unsigned byte = 0; byte < 256; byte++) print_mapping(decoder, lead << 8 | byte, {char(lead), char(byte)});
    }
}

void print_tables() {
    std::string rows;
    int count = 0;
    for (std::string names : charsets()) {
        iconv_t decoder = iconv_open("UCS-2BE", names.substr(0, names.find(' ')).c_str());
        if (decoder == iconv_t(-1)) continue;
        printf("const Mapping mappings_%d[] = {", count);
        print_mappings(decoder);
        puts("};");
        std::erase_if(names, [](char letter) { return !isalnum(letter) && letter != ' '; });
        rows += "{\" " + names + " \", mappings_" + std::to_string(count++) + "},\n";
    }
    printf("const Table all_tables[] = {\n%s};\nconst std::span<const Table> tables = all_tables;\n", rows.c_str());
}

void print_transliterations() {
    // The locale that PHP sets.
    setlocale(LC_CTYPE, "C.UTF-8");
    iconv_t encoder = iconv_open("ASCII//TRANSLIT", "UCS-2BE");
    puts("const Transliteration all_transliterations[] = {");
    for (unsigned code_point = 0x80; code_point < 0x10000; code_point++) {
        auto ascii = convert(encoder, {char(code_point >> 8), char(code_point)});
        if (!ascii || *ascii == "?" || ascii->size() > 5) continue;
        printf("{%u,\"", code_point);
        for (char letter : *ascii) printf("\\%03o", letter);
        printf("\"},");
    }
    puts("};\nconst std::span<const Transliteration> transliterations = all_transliterations;");
}

}  // namespace

int main() {
    puts("#include \"standalone/charsets.h\"\nnamespace php::charsets {");
    print_tables();
    print_transliterations();
    puts("}");
}
