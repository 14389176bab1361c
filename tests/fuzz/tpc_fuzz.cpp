#include "support/texture_files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    mdlrt::test::fuzz_texture("fuzz.tpc", data, size);
    return 0;
}
