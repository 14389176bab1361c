#include "archive_fuzz.hpp"

using namespace mdlrt::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto key = fuzz_folder().write("chitin.key", make_key({{"a.bif", {{"a.mdl"}, {"b.mdl"}}}}));
    write_signed("a.bif", "BIFFV1  ", data, size);
    mount_and_read_all(key);
    return 0;
}
