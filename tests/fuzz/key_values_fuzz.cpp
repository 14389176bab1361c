#include "support/files.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/source/key_values.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // Under two names, so that an input can include itself or take itself as its base.
    const std::string text(data, data + size);
    mdlrt::test::MemoryFiles files;
    files.add("a", text);
    files.add("b", text);
    mdlrt::test::WarningLog log;
    static_cast<void>(mdlrt::source::load_key_values(files, "a", log.options()));
    return 0;
}
