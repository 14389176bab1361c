// Any text is refused, or compiles to a model that loads with nothing that would crash the game.
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/odyssey/text.hpp>

#include "support/exercise.hpp"
#include "support/files.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mdlrt;
    static const Arena arena = Arena::create().value();
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    test::MemoryFiles files;
    files.add("self.mdl", text);  // So that a model can be its own supermodel.

    const odyssey::TextOptions options{.game = size % 2 == 0 ? odyssey::Game::k1 : odyssey::Game::k2,
                                       .files = &files,
                                       .load = {.limits = {.file_bytes = 8 << 20}}};
    const Result<odyssey::WrittenModel> binary = odyssey::compile_text("fuzz.mdl", text, options);
    if (!binary) return 0;
    const LoadOptions strict{.on_warning = [](const Warning&) { std::abort(); }};
    if (!odyssey::Image::load(arena, "fuzz.mdl", binary->mdl, binary->mdx, strict)) std::abort();

    files.add("a.mdl", binary->mdl);
    files.add("a.mdx", binary->mdx);
    test::fuzz_model(files, "a");
    return 0;
}
