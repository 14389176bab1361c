#include "archive_fuzz.hpp"

using namespace mdlrt::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    [[maybe_unused]] static const auto part = fuzz_folder().write("input_000.vpk", Bytes(256));
    mount_and_read_all(write_signed("input_dir.vpk", "\x34\x12\xAA\x55", data, size));
    return 0;
}
