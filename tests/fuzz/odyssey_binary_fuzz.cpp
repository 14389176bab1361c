#include "support/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static constexpr std::string_view names[] = {"a.mdl", "a.mdx", "b.mdl", "b.mdx"};
    if (size > 0 && data[0] == 0) mdlrt::test::fuzz_model(names, data, size);
    return 0;
}
