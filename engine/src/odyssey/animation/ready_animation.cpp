#include "odyssey/animation/ready_animation.hpp"

#include "base/numbers.hpp"

namespace mdlrt::odyssey::runtime {

float seconds_from(float stored) noexcept {
    constexpr float longest = 1e9F;
    return detail::bounded(stored, 0.0F, longest);
}

ReadyAnimation::ReadyAnimation(const Animation& animation) : length(seconds_from(animation.length)) {
    name = animation.geometry.name.get();
    fade_in = fade_out = seconds_from(animation.transition);
    markers.reserve(animation.events.size());
    for (const Event& event : animation.events) {
        // The game never reaches an event that lies outside its animation.
        const double time = event.time;
        if (time >= 0.0 && time <= length) markers.push_back({length > 0.0F ? time / length : 0.0, event.name.get()});
    }
    const auto earlier = [](const detail::Marker& a, const detail::Marker& b) { return a.cycle < b.cycle; };
    if (!std::is_sorted(markers.begin(), markers.end(), earlier))
        std::stable_sort(markers.begin(), markers.end(), earlier);
}

}  // namespace mdlrt::odyssey::runtime
