// Decoding a texture from memory, against a memcpy of its file or of its top level's pixels, whichever is larger.
#include "cli/bench/bench.hpp"
#include "cli/bench/machine.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::cli::bench {
namespace {

/// Of a whole install's textures, an even sample is timed.
constexpr std::size_t most_textures = 500, most_texture_bytes = 256 << 20;

struct HeldTexture {
    std::string name;
    std::vector<std::byte> file, baseline;
    Comparison best{never, never};

    [[nodiscard]] Result<TextureRef> load() const { return load_texture(MemoryResource{name, file}); }
};

TextureCosts time_textures(std::span<HeldTexture> textures) {
    if (textures.empty()) return {};
    std::size_t largest = 0;
    for (const HeldTexture& each : textures)
        largest = std::max(largest, each.baseline.size());
    std::vector<std::byte> target(largest);
    repeat(3, 20, 500.0, [&] {
        empty_caches();
        for (HeldTexture& each : textures)
            keep_best(each.best.work, [&] { need(each.load()); });
        empty_caches();
        for (HeldTexture& each : textures)
            keep_best(each.best.baseline, [&] { copy_bytes(each.baseline, target.data()); });
    });
    TextureCosts total{textures.size()};
    for (const HeldTexture& each : textures)
        total.load += each.best;
    return total;
}

}  // namespace

void measure_textures(std::span<const std::string> names, const ResourceProvider& game, Report& report) {
    std::vector<HeldTexture> plain, compressed;
    std::size_t bytes = 0;
    const std::size_t count = std::min(names.size(), most_textures);
    for (std::size_t pick = 0; pick < count && bytes < most_texture_bytes; ++pick) {
        const std::string& name = names[pick * names.size() / count];
        const Result<ResourcePtr> file = samples::is_file(name) ? open_file(path_from_utf8(name)) : game.open(name);
        Result<std::vector<std::byte>> read =
            file.and_then([](const ResourcePtr& opened) { return opened->read_all(Limits{}.file_bytes); });
        if (!read) continue;
        HeldTexture held{name, std::move(*read)};
        const Result<TextureRef> loaded = held.load();
        if (!loaded) continue;

        const Texture& texture = **loaded;
        const std::size_t top = texture.surface(0, 0, 0).bytes.size() * texture.frames * texture.faces;
        held.baseline.assign(std::max(held.file.size(), top), std::byte{1});
        bytes += held.file.size() + held.baseline.size();
        (texture.format == PixelFormat::rgba8 ? plain : compressed).push_back(std::move(held));
    }
    report.plain_textures = time_textures(plain);
    report.compressed_textures = time_textures(compressed);
}

}  // namespace mdlrt::cli::bench
