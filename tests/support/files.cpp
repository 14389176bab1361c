#include "support/files.hpp"

#include <mdlrt/loader/names.hpp>

#include <fstream>
#include <random>

namespace mdlrt::test {

Bytes bytes_of(std::string_view text) {
    const auto bytes = std::as_bytes(std::span{text.data(), text.size()});
    return {bytes.begin(), bytes.end()};
}

void MemoryFiles::add(std::string_view name, Bytes bytes) {
    files_[normalise_name(name).value()] = std::move(bytes);
}

void MemoryFiles::remove(std::string_view name) {
    files_.erase(normalise_name(name).value());
}

Bytes& MemoryFiles::operator[](std::string_view name) {
    return files_.at(normalise_name(name).value());
}

Result<ResourcePtr> MemoryFiles::open(std::string_view name) const {
    ++opens_;
    const auto file = files_.find(name);
    if (file == files_.end()) return fail(ErrorCode::not_found, std::string{name}, "not found");
    return std::make_unique<MemoryResource>(file->first, file->second);
}

ScratchFolder::ScratchFolder() {
    std::random_device dice;
    do {
        path_ = std::filesystem::temp_directory_path() / ("mdlrt-test-" + std::to_string(dice()));
    } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::span<const std::byte> bytes) const {
    std::filesystem::path file = path_ / path_from_utf8(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary}.write(reinterpret_cast<const char*>(bytes.data()),
                                                static_cast<std::streamsize>(bytes.size()));
    return file;
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view text) const {
    return write(name, std::as_bytes(std::span{text.data(), text.size()}));
}

}  // namespace mdlrt::test
