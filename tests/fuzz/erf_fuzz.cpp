#include "archive_fuzz.hpp"

using namespace mdlrt::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    mount_and_read_all(write_signed("input.erf", "ERF V1.0", data, size));
    return 0;
}
