// Instances share nothing that changes, so a crowd should cost in proportion to its size, and divide among threads.
#include "cli/bench/bench.hpp"

#include <mdlrt/engine/instance.hpp>

#include <atomic>
#include <future>
#include <thread>

namespace mdlrt::cli::bench {
namespace {

constexpr std::size_t thousand = 1000;
constexpr std::size_t job_size = 20;
constexpr std::size_t frames_timed = 4;  // Together, since a frame that crosses keys costs more than one that does not.

/// The mean of some frames, after one to warm up. As in a job system, the threads are already running, and each takes
/// a few instances at a time. A frame ends when the last is updated.
double frame_ms(std::span<Instance> instances, bool two_threads) {
    const std::size_t jobs = instances.size() / job_size;
    std::atomic<std::size_t> offered = 0, taken = 0, done = 0;
    const auto work_until = [&](std::size_t goal) {
        while (done < goal) {
            std::size_t job = taken;
            if (job >= offered || !taken.compare_exchange_weak(job, job + 1)) {
                std::this_thread::yield();
                continue;
            }
            for (Instance& instance : instances.subspan(job % jobs * job_size, job_size))
                instance.update(1.0F / 60.0F);
            ++done;
        }
    };

    const auto helper = std::async(std::launch::async, work_until, two_threads ? (frames_timed + 1) * jobs : 0);
    work_until(offered += jobs);
    double total = 0.0;
    for (std::size_t frame = 0; frame < frames_timed; ++frame)
        total += time_ms([&] { work_until(offered += jobs); });
    return total / frames_timed;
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
    repeat(2, 20, 2000.0, [&] {
        crowd.ten_thousand_ms = std::min(crowd.ten_thousand_ms, frame_ms(instances, false));
        for (int pass = 0; pass < 5; ++pass) {
            crowd.thousand_ms = std::min(crowd.thousand_ms, frame_ms(few, false));
            crowd.thousand_on_two_threads_ms = std::min(crowd.thousand_on_two_threads_ms, frame_ms(few, true));
        }
    });
    return crowd;
}

}  // namespace mdlrt::cli::bench
