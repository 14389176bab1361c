#include "support/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static constexpr std::string_view names[] = {"models/a.mdl", "models/a.vvd", "models/a.dx90.vtx", "models/a.ani",
                                                 "models/b.mdl"};
    if (size > 0 && data[0] == 'I') mdlrt::test::fuzz_model(names, data, size);
    return 0;
}
