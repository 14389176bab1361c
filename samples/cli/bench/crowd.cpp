// Instances share nothing that changes, so a crowd should cost in proportion to its size, and divide among threads.
#include "cli/bench/bench.hpp"

#include <mdlrt/engine/instance.hpp>

#include <future>

namespace mdlrt::cli::bench {
namespace {

constexpr std::size_t thousand = 1000;
constexpr int frames_timed = 4;  // Together, so that starting a thread is a small part of the time.

void update(std::span<Instance> instances) {
    for (int frame = 0; frame < frames_timed; ++frame)
        for (Instance& instance : instances)
            instance.update(1.0F / 60.0F);
}

void update_on_two_threads(std::span<Instance> instances) {
    auto other = std::async(std::launch::async, update, instances.first(instances.size() / 2));
    update(instances.subspan(instances.size() / 2));
    other.get();
}

}  // namespace

Crowd time_crowd(const ModelRef& model, std::string_view clip) {
    const float duration = model->clips()[model->find_clip(clip).value()].duration;
    std::vector<Instance> instances;
    instances.reserve(10 * thousand);
    for (std::size_t index = 0; index < 10 * thousand; ++index) {
        const float start = duration * static_cast<float>(index % 97) / 97.0F;
        need(instances.emplace_back(model, InstanceOptions{index})
                 .play(clip, {.loop = true, .start = start, .transition = false}));
    }
    const std::span<Instance> few = std::span{instances}.first(thousand);

    Crowd crowd{model->format(), std::string{model->name()}, model->nodes().size()};
    repeat(2, 10, 800.0, [&] {
        keep_best(crowd.ten_thousand_ms, [&] { update(instances); });
        for (int pass = 0; pass < 3; ++pass) {
            keep_best(crowd.thousand_ms, [&] { update(few); });
            keep_best(crowd.thousand_on_two_threads_ms, [&] { update_on_two_threads(few); });
        }
    });
    for (double* time : {&crowd.ten_thousand_ms, &crowd.thousand_ms, &crowd.thousand_on_two_threads_ms})
        *time /= frames_timed;
    return crowd;
}

}  // namespace mdlrt::cli::bench
