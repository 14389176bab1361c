// The headline: a fully checked load, against a memcpy of the same bytes.
#include "cli/bench/bench.hpp"
#include "common/progress.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/source/image.hpp>

#include <fmt/format.h>

#include <cstring>

namespace mdlrt::cli::bench {
namespace {

using Bytes = std::vector<std::byte>;

/// A whole install does not fit in memory, so it is timed in batches, each still far larger than a cache.
constexpr std::uint64_t batch_bytes = 128 << 20;

/// Called through a pointer, so that the compiler cannot drop a copy that nothing reads.
void* (*volatile const copy_bytes)(void*, const void*, std::size_t) = std::memcpy;

/// A model with its files in memory.
struct Held {
    Subject subject;
    std::array<Bytes, 3> files;  ///< The .mdl, then the .mdx or the .vvd and .vtx. One that is absent is empty.
    std::array<std::string, 3> extensions;

    void load(const Arena& arena) const {
        if (subject.format == Format::odyssey)
            need(odyssey::Image::load(arena, subject.name, files[0], files[1]));
        else
            need(source::Image::load(arena, subject.name, files[0], files[1], files[2]));
    }

    void copy(std::byte* into) const {
        for (const Bytes& file : files) {
            if (!file.empty()) copy_bytes(into, file.data(), file.size());
            into += file.size();
        }
    }
};

class LoadTimer {
public:
    LoadTimer(const ResourceProvider& game, Report& report) : game_(game), report_(report) {}

    /// Throws if the model is refused.
    void add(Subject subject) {
        const ModelFiles files = locate(subject);
        const Signature signature = need(identify(files.mdl()));
        if (signature.text) {
            ++report_.skipped.text;
            return;
        }
        subject.format = signature.format;
        Held held{std::move(subject)};
        hold(held, 0, files.mdl(), "");
        const char* const vertices = signature.format == Format::odyssey ? ".mdx" : ".vvd";
        if (const auto file = files.companion(vertices)) hold(held, 1, **file, vertices);
        if (signature.format == Format::source) {
            const Result<ResourcePtr> file = source::find_vtx(files);
            if (file) hold(held, 2, **file, vtx_extension((*file)->origin()));
        }
        held.load(arena_);
        load_stored(held.subject);
        held_bytes_ += held.subject.costs.bytes;
        largest_ = std::max(largest_, static_cast<std::size_t>(held.subject.costs.bytes));
        batch_.push_back(std::move(held));
    }

    bool is_full() const { return held_bytes_ >= batch_bytes; }

    void time_batch() {
        const Block target = need(need(Arena::create()).allocate(largest_ + 1));
        std::memset(target.data(), 0, target.size());
        alternate(
            &Costs::load, 100, [&](const Held& held) { held.load(arena_); },
            [&](const Held& held) { held.copy(target.data()); });
        alternate(
            &Costs::stored_load, 20, [&](const Held& held) { load_stored(held.subject); },
            [&](const Held& held) { read_stored(held, target.data()); });
        for (Held& held : batch_) {
            time_first_load(held);
            report_.subjects.push_back(std::move(held.subject));
        }
        batch_.clear();
        held_bytes_ = 0;
    }

private:
    ModelFiles locate(const Subject& subject) const {
        return need(subject.is_path ? ModelFiles::at(path_from_utf8(subject.name))
                                    : ModelFiles::find(game_, subject.name));
    }

    static std::string vtx_extension(std::string_view origin) {
        for (const char* extension : {".dx90.vtx", ".dx80.vtx", ".sw.vtx"})
            if (fold_case(origin).ends_with(extension)) return extension;
        return ".vtx";
    }

    static void hold(Held& held, std::size_t slot, const Resource& file, std::string extension) {
        held.files[slot] = need(file.read_all(Limits{}.file_bytes));
        held.extensions[slot] = std::move(extension);
        held.subject.origins.emplace_back(file.origin());
        held.subject.costs.bytes += file.size();
    }

    void load_stored(const Subject& subject) const {
        if (subject.format == Format::odyssey)
            need(odyssey::Image::load(arena_, locate(subject)));
        else
            need(source::Image::load(arena_, locate(subject)));
    }

    /// Opens the same files in the same way, and reads each whole.
    void read_stored(const Held& held, std::byte* into) const {
        const ModelFiles files = locate(held.subject);
        need(files.mdl().read(0, {into, held.files[0].size()}));
        for (std::size_t slot = 1; slot < held.files.size(); ++slot) {
            into += held.files[slot - 1].size();
            if (!held.files[slot].empty())
                need(need(files.companion(held.extensions[slot]))->read(0, {into, held.files[slot].size()}));
        }
    }

    /// Passes over the whole batch, `work` and `baseline` in turn, keeping each model's best of each.
    template <class Work, class Baseline>
    void alternate(Comparison Costs::*figure, int most_passes, Work work, Baseline baseline) {
        for (Held& held : batch_)
            held.subject.costs.*figure = {never, never};
        repeat(5, most_passes, 10.0 * most_passes, [&] {
            for (Held& held : batch_)
                keep_best((held.subject.costs.*figure).work, [&] { work(held); });
            for (Held& held : batch_)
                keep_best((held.subject.costs.*figure).baseline, [&] { baseline(held); });
        });
    }

    static void time_first_load(Held& held) {
        Comparison& first = held.subject.costs.first_load = {never, never};
        for (int pass = 0; pass < 3; ++pass) {
            const Arena untouched = need(Arena::create());
            const Block target = need(untouched.allocate(static_cast<std::size_t>(held.subject.costs.bytes)));
            keep_best(first.baseline, [&] { held.copy(target.data()); });
            keep_best(first.work, [&] { held.load(untouched); });
        }
    }

    const ResourceProvider& game_;
    Report& report_;
    Arena arena_ = need(Arena::create());
    std::vector<Held> batch_;
    std::uint64_t held_bytes_ = 0;
    std::size_t largest_ = 0;
};

}  // namespace

void measure_loads(std::vector<Subject> candidates, const ResourceProvider& game, Report& report) {
    samples::Progress progress{"loading", candidates.size()};
    LoadTimer timer{game, report};
    for (Subject& candidate : candidates) {
        progress.step(candidate.name);
        try {
            timer.add(std::move(candidate));
        } catch (const Error& error) {
            ++report.skipped.refused;
            progress.clear();
            fmt::print(stderr, "skipped: {}\n", to_string(error));
        }
        if (timer.is_full()) timer.time_batch();
    }
    timer.time_batch();
}

}  // namespace mdlrt::cli::bench
