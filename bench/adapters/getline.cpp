// C++'s std::getline on a std::ifstream, as a reader for splitscan-bench.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

static void print_record(std::uint64_t key, const std::string &value) {
    std::string hex;
    for (char byte : value) {
        hex += "0123456789abcdef"[static_cast<unsigned char>(byte) >> 4];
        hex += "0123456789abcdef"[byte & 15];
    }
    std::cout << key << '\t' << hex << '\n';
}

static void read_records(const std::string &path, const std::string &hex_delimiter, bool list) {
    static std::vector<char> buffer(128 * 1024);
    std::ifstream file;
    file.rdbuf()->pubsetbuf(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    file.open(path, std::ios::binary);
    char terminator = hex_delimiter.empty() ? '\n' : static_cast<char>(std::stoi(hex_delimiter, nullptr, 16));
    std::uint64_t records = 0, key = 0, key_sum = 0, length_sum = 0;
    for (std::string line; std::getline(file, line, terminator); records++) {
        std::size_t size = line.size() + 1;
        if (hex_delimiter.empty() && !line.empty() && line.back() == '\r' && !file.eof())
            line.pop_back();
        if (list)
            print_record(key, line);
        key_sum += key;
        length_sum += line.size();
        key += size;
    }
    if (!file.eof())
        std::cout << "error cannot read the file\n";
    else if (list)
        std::cout << "end\n";
    else
        std::cout << records << ' ' << key_sum << ' ' << length_sum << '\n';
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string request; std::getline(std::cin, request);) {
        std::istringstream fields(request);
        std::string verb, hex_delimiter, path;
        std::uintmax_t start = 0, length = 0;
        fields >> verb >> start >> length;
        std::getline(fields.ignore(), hex_delimiter, '\t');
        std::getline(fields, path);
        std::error_code failure;
        std::uintmax_t size = std::filesystem::file_size(path, failure);
        if (failure)
            std::cout << "error " << failure.message() << '\n';
        else if (start > 0 || length < size || hex_delimiter.size() > 2)
            std::cout << "unsupported\n";
        else
            read_records(path, hex_delimiter, verb == "list");
        std::cout.flush();
    }
}
