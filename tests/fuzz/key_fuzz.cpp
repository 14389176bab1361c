#include "archive_fuzz.hpp"

using namespace mdlrt::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    [[maybe_unused]] static const auto bif = fuzz_folder().write("data/a.bif", make_bif({{"a.mdl", "bytes"}}));
    mount_and_read_all(write_signed("chitin.key", "KEY V1  ", data, size));
    return 0;
}
