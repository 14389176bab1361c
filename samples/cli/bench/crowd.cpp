// Whole frames of many copies of one model. Instances share nothing that changes, so a crowd should cost in proportion
// to its size, and divide among threads.
#include "cli/bench/bench.hpp"
#include "cli/bench/machine.hpp"

#include <mdlrt/engine/instance.hpp>

#include <barrier>
#include <future>

namespace mdlrt::cli::bench {
namespace {

constexpr std::size_t hundred = 100, thousand = 1000, ten_thousand = 10000;

/// Adds copies at their finest level, each at another point of the clip, and each updated once.
void grow(std::vector<Instance>& instances, std::size_t size, const ModelRef& model, std::string_view clip) {
    constexpr std::size_t phases = 97, scatter = 37;  // Neighbours are far apart in the clip.
    const float duration = model->clips()[model->find_clip(clip).value()].duration;
    for (std::size_t index = instances.size(); index < size; ++index) {
        Instance& instance = instances.emplace_back(model, InstanceOptions{index + 1});
        instance.force_lod(0);
        const float start = duration * static_cast<float>(index * scatter % phases) / phases;
        need(instance.play(clip, {.loop = true, .start = start, .transition = false}));
        instance.update(frame_seconds);
    }
}

Camera facing(const Model& model) {
    Camera camera;
    camera.frame(model.bounds(), model.forward());
    return camera;
}

/// Far enough off that the model is behind it in any pose.
Camera turned_away(const Model& model) {
    const glm::vec3 offset = 1000.0F * std::max(model.bounds().radius(), 1.0F) * model.forward();
    Camera camera{.position = model.bounds().centre() + offset};
    camera.look_at(camera.position + offset);
    return camera;
}

/// Threads that write to one cache line slow each other down. This is the longest line in common use.
constexpr std::size_t longest_cache_line = 128;

/// Some copies, and the list that they are drawn into.
struct alignas(longest_cache_line) Troupe {
    std::span<Instance> instances;
    Camera camera;
    DrawList list;

    void advance() const {
        for (Instance& instance : instances)
            instance.advance(frame_seconds);
    }

    void update() const {
        for (Instance& instance : instances)
            instance.update(frame_seconds);
    }

    void frame() {
        list.clear();
        update();
        for (Instance& instance : instances)
            instance.collect(camera, list);
    }

    void frame_if_seen() {
        list.clear();
        for (Instance& instance : instances) {
            instance.advance(frame_seconds);
            if (!camera.sees(instance.reach())) continue;
            instance.evaluate();
            instance.collect(camera, list);
        }
    }
};

/// The mean of some frames, since one that crosses keys costs more than one that does not. One more warms up.
template <class Frame>
double mean_ms(Frame frame) {
    constexpr int timed_frames = 4;
    frame();
    double total = 0.0;
    for (int count = 0; count < timed_frames; ++count)
        total += time_ms(frame);
    return total / timed_frames;
}

template <class Frame>
void keep_best_mean(double& best, Frame frame) {
    best = std::min(best, mean_ms(frame));
}

/// A frame ends when both halves are done.
double two_threads_ms(Troupe& first_half, Troupe& second_half) {
    std::barrier<> both{2};
    const auto play = [&](Troupe& half) {
        try {
            return mean_ms([&] {
                half.frame();
                both.arrive_and_wait();
            });
        } catch (...) {
            both.arrive_and_drop();
            throw;
        }
    };
    std::future<double> other = std::async(std::launch::async, play, std::ref(second_half));
    const double own = play(first_half);
    return std::max(own, other.get());
}

void time_parts(std::span<Instance> instances, Crowd& crowd) {
    const Model& model = *instances.front().model();
    Troupe seen{instances, facing(model)}, unseen{instances, turned_away(model)};
    std::vector<std::vector<std::byte>> states(instances.size());
    repeat(5, 100, 1000.0, [&] {
        keep_best_mean(crowd.hundred_ms, [&] { seen.frame(); });
        keep_best_mean(crowd.save.baseline, [&] { seen.update(); });
        keep_best_mean(crowd.save.work, [&] {
            for (std::size_t index = 0; index < instances.size(); ++index)
                instances[index].save(states[index]);
        });
        keep_best_mean(crowd.advance.work, [&] { seen.advance(); });
        keep_best_mean(crowd.unseen.work, [&] { unseen.frame_if_seen(); });
        keep_best_mean(crowd.unseen.baseline, [&] { seen.frame_if_seen(); });
    });
    crowd.advance.baseline = crowd.hundred_ms;
}

void time_thousand(std::span<Instance> instances, const Camera& camera, Crowd& crowd) {
    Troupe whole{instances, camera};
    Troupe first{instances.first(thousand / 2), camera}, second{instances.last(thousand / 2), camera};
    repeat(3, 50, 1500.0, [&] {
        keep_best_mean(crowd.thousand_ms, [&] { whole.frame(); });
        crowd.thousand_on_two_threads_ms = std::min(crowd.thousand_on_two_threads_ms, two_threads_ms(first, second));
    });
}

}  // namespace

BoneCost time_few(const ModelRef& model, std::string_view clip) {
    constexpr std::size_t few = 16;
    std::vector<Instance> instances;
    grow(instances, few, model, clip);
    Troupe troupe{instances, facing(*model)};
    BoneCost cost{never, few * model->nodes().size()};
    repeat(2, 100, 15.0, [&] { keep_best_mean(cost.ms, [&] { troupe.frame(); }); });
    return cost;
}

Crowd time_crowd(const ModelRef& model, std::string_view clip) {
    Crowd crowd{model->format(), std::string{model->name()}, std::string{clip}, model->nodes().size()};
    std::vector<Instance> instances;
    instances.reserve(ten_thousand);
    grow(instances, hundred, model, clip);
    time_parts(instances, crowd);

    // By now all that instances share has been made. The list is gone again before the heap is counted.
    const Camera camera = facing(*model);
    const std::optional<std::size_t> heap_before = heap_in_use();
    grow(instances, thousand, model, clip);
    Troupe{instances, camera}.frame();
    if (const std::optional<std::size_t> heap = heap_in_use(); heap_before && heap > heap_before)
        crowd.heap_bytes_per_instance = (*heap - *heap_before) / (thousand - hundred);
    time_thousand(instances, camera, crowd);

    grow(instances, ten_thousand, model, clip);
    Troupe all{instances, camera};
    repeat(2, 10, 2000.0, [&] { keep_best_mean(crowd.ten_thousand_ms, [&] { all.frame(); }); });
    return crowd;
}

}  // namespace mdlrt::cli::bench
