#include <mdlrt/loader/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const mdlrt::MemoryResource file{"fuzz", std::as_bytes(std::span{data, size})};
    (void)mdlrt::odyssey::load_lyt(file);
    (void)mdlrt::odyssey::load_vis(file);
    (void)mdlrt::odyssey::load_lip(file);
    return 0;
}
