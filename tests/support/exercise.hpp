// Puts a model through all that a host can ask of it, for the fuzz targets and for runs over real files.
#pragma once

#include <mdlrt/engine/library.hpp>

namespace mdlrt::test {

struct Workout {
    std::size_t most_clips = 3;
    int frames = 3;  ///< Of each clip.
    float frame_seconds = 0.11F;
    bool demand_finite = false;  ///< Of the vertices too, which only a sound file can promise.
    int frames_restored = 2;     ///< For which a restored instance must agree with the saved one.
};

/// Binds, samples, skins, plays, simulates, queries, draws, saves, restores and reads the parts. Returns how many clips
/// played. Throws `std::logic_error` if a pose is not finite, a draw list or a part points outside its data, or a
/// restored instance strays.
std::size_t exercise(const ModelRef& model, const Workout& workout = {});

/// Between the files of a fuzz input that holds several.
inline constexpr std::string_view file_separator = "\n-- next file --\n";

/// Loads, exercises and checks a model within small limits, unless it is refused.
void fuzz_model(const ResourceProvider& files, std::string_view name);
/// Likewise for an input that holds files of those names, of which the first is the model.
void fuzz_model(std::span<const std::string_view> names, const std::uint8_t* data, std::size_t size);

}  // namespace mdlrt::test
