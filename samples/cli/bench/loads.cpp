// The headline: from a name to the first frame, and the checked load within it, against a memcpy of the same files.
// A pass starts with cold caches and takes every model of the batch in turn. Each stays resident until the pass ends,
// as in a level, and so does each copy. Passes of each kind alternate, and each model keeps its best time.
#include "cli/bench/machine.hpp"
#include "cli/bench/shelf.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/source/image.hpp>

#include <variant>

namespace mdlrt::cli::bench {
namespace {

using AnyImage = std::variant<odyssey::Image, source::Image>;

AnyImage load_held(const Arena& arena, const Held& held) {
    const auto& [mdl, vertices, strips] = held.files;
    if (held.subject.format == Format::odyssey) return need(odyssey::Image::load(arena, held.name, mdl, vertices));
    return need(source::Image::load(arena, held.name, mdl, vertices, strips));
}

AnyImage load_stored(const Arena& arena, const Held& held) {
    if (held.subject.format == Format::odyssey) return need(odyssey::Image::load(arena, held.stored_files()));
    return need(source::Image::load(arena, held.stored_files()));
}

void copy_held(const Held& held, std::byte* into) {
    for (const std::span<const std::byte> file : held.files) {
        copy_bytes(file, into);
        into += file.size();
    }
}

/// Opens the files as a load does, and reads each whole.
void read_stored(const Held& held, std::byte* into) {
    const ModelFiles files = held.stored_files();
    need(files.mdl().read(0, {into, held.files[0].size()}));
    for (std::size_t slot = 1; slot < held.files.size(); ++slot) {
        into += held.files[slot - 1].size();
        if (!held.files[slot].empty())
            need(need(files.companion(held.extensions[slot]))->read(0, {into, held.files[slot].size()}));
    }
}

void pass_of_loads(std::span<Held> batch, Comparison Costs::*figure, const Arena& arena, decltype(load_held) load) {
    std::vector<AnyImage> resident;
    resident.reserve(batch.size());
    empty_caches();
    for (Held& held : batch)
        keep_best((held.subject.costs.*figure).work, [&] { resident.push_back(load(arena, held)); });
}

void pass_of_copies(std::span<Held> batch, Comparison Costs::*figure, std::byte* into, decltype(copy_held) copy) {
    empty_caches();
    for (Held& held : batch) {
        keep_best((held.subject.costs.*figure).baseline, [&] { copy(held, into); });
        into += held.subject.costs.bytes;
    }
}

void pass_of_first_frames(std::span<Held> batch, DrawList& list) {
    std::vector<ModelRef> models;
    std::vector<Instance> instances;
    models.reserve(batch.size());
    instances.reserve(batch.size());
    for (const Held& held : batch)
        held.shelf->library().forget_all();
    empty_caches();

    for (Held& held : batch) {
        if (!held.links) continue;
        FirstFrame& best = held.subject.costs.first_frame;
        keep_best(best.find, [&] { models.push_back(held.find()); });
        keep_best(best.instance, [&] { instances.emplace_back(models.back()).force_lod(0); });
        Instance& instance = instances.back();
        keep_best(best.play, [&] {
            if (!held.subject.clip.empty()) need(instance.play(held.subject.clip, {.transition = false}));
        });
        keep_best(best.frame, [&] {
            instance.update(frame_seconds);
            std::ignore = held.camera.sees(instance.bounds());  // A host asks; here the answer must save no work.
            instance.collect(held.camera, list);
        });
        list.clear();
    }
}

}  // namespace

void measure_loads(std::span<Held> batch, bool to_first_frame) {
    if (batch.empty()) return;
    std::size_t bytes = 0;
    for (Held& held : batch) {
        Costs& costs = held.subject.costs;
        bytes += static_cast<std::size_t>(costs.bytes);
        costs.load = costs.first_load = costs.stored_load = {never, never};
        if (held.links) costs.first_frame = {never, never, never, never};
    }
    const Arena arena = need(Arena::create());
    std::vector<std::byte> touched(bytes);
    DrawList list;

    repeat(5, 20, 3000.0, [&] {
        pass_of_copies(batch, &Costs::load, touched.data(), copy_held);
        pass_of_loads(batch, &Costs::load, arena, load_held);
        if (to_first_frame) pass_of_first_frames(batch, list);
    });
    repeat(3, 8, 1500.0, [&] {
        pass_of_copies(batch, &Costs::first_load, need(need(Arena::create()).allocate(bytes)).data(), copy_held);
        pass_of_loads(batch, &Costs::first_load, need(Arena::create()), load_held);
        pass_of_copies(batch, &Costs::stored_load, touched.data(), read_stored);
        pass_of_loads(batch, &Costs::stored_load, arena, load_stored);
    });
    for (Held& held : batch)
        if (held.links) held.subject.costs.first_frame.load = held.subject.costs.load;
}

}  // namespace mdlrt::cli::bench
