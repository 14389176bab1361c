// What the archive targets share. Archives are mounted by path, so each input goes through a scratch file.
#pragma once

#include "support/archives.hpp"

namespace mdlrt::test {

inline const ScratchFolder& fuzz_folder() {
    static const ScratchFolder folder;
    return folder;
}

/// Writes the input with `signature` over its first bytes, so that every input reaches one format's reader.
inline std::filesystem::path write_signed(std::string_view name, std::string_view signature, const std::uint8_t* data,
                                          std::size_t size) {
    std::string bytes(data, data + size);
    std::filesystem::remove(fuzz_folder().path() / name);  // Overwriting makes some file systems wait for the disk.
    return fuzz_folder().write(name, bytes.replace(0, signature.size(), signature));
}

}  // namespace mdlrt::test
