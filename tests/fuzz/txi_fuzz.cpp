// A TXI's text, applied to pictures that it may cut up, convert or gather.
#include "support/texture_files.hpp"

#include <mdlrt/loader/odyssey/texture.hpp>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mdlrt::test;
    MemoryFiles files;
    files.add("a.txi", std::string_view{reinterpret_cast<const char*>(data), size});
    files.add("a.tga", tga_file(3, 3, 18, 8, repeated(bytes_from({0, 90, 255}), 18)));
    for (const char* name : {"a0.dds", "a1.dds", "a02.dds", "a3.dds", "a4.dds", "a5.dds"})
        files.add(name, bioware_dds_file(4, 4, 3, Bytes(8)));
    if (!mdlrt::odyssey::find_texture(files, "a", {.on_warning = [](const mdlrt::Warning&) {}})) std::abort();
    return 0;
}
