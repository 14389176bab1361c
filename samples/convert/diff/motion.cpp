// Plays each clip that both models have, inherited ones too, and finds where their nodes are farthest apart.
#include "convert/diff/findings.hpp"

#include <mdlrt/engine/source/model.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::diff {
namespace {

using Settings = std::vector<source::Setting>;

/// Pairs nodes by name, and in order where several have one. An Odyssey root is named after its model.
std::vector<std::pair<std::size_t, std::size_t>> pair_nodes(const Model& a, const Model& b) {
    const std::size_t roots = a.format() == Format::odyssey ? 1 : 0;
    std::vector<std::pair<std::size_t, std::size_t>> pairs(roots);
    std::multimap<std::string, std::size_t> waiting;
    for (std::size_t node = roots; node < b.nodes().size(); ++node)
        waiting.emplace(fold_case(b.nodes()[node].name), node);
    for (std::size_t node = roots; node < a.nodes().size(); ++node) {
        const std::string name = fold_case(a.nodes()[node].name);
        const auto other = waiting.lower_bound(name);
        if (other == waiting.end() || other->first != name) continue;
        pairs.emplace_back(node, other->second);
        waiting.erase(other);
    }
    return pairs;
}

/// The pose parameters at which to play a clip: none and, for a blend of the model's own, those of each of its cells.
std::vector<Settings> cells_of(const Model& model, std::size_t clip) {
    constexpr int most_cells_across = 16;
    std::vector<Settings> cells(1);
    const auto* const studio = model.as<source::Model>();
    if (studio == nullptr || model.clips()[clip].owner != model.name()) return cells;
    const source::Sequence& sequence = *studio->sequence(clip);
    const auto parameters = studio->image().header().pose_parameters();
    for (int axis = 0; axis < 2; ++axis) {
        const auto parameter = static_cast<std::uint32_t>(sequence.parameters[axis]);
        const int across = std::min<int>(sequence.grid_size[axis], most_cells_across);
        if (parameter >= parameters.size() || across < 2) continue;
        const auto keys = sequence.pose_keys(axis);
        std::vector<Settings> wider;
        for (int cell = 0; cell < across; ++cell) {
            const float value =
                !keys.empty() ? keys[cell].get()
                              : std::lerp(sequence.parameter_start[axis].get(), sequence.parameter_end[axis].get(),
                                          static_cast<float>(cell) / static_cast<float>(across - 1));
            for (const Settings& narrow : cells)
                wider.emplace_back(narrow).push_back({parameters[parameter].name(), value});
        }
        cells = std::move(wider);
    }
    return cells;
}

Result<std::unique_ptr<Sampler>> bind_at(const Model& model, std::string_view clip, const Settings& settings) {
    return settings.empty() ? model.bind(clip) : model.as<source::Model>()->bind(clip, settings);
}

struct Stray {
    const char* property;
    Measure measure;
    double most = 0.0;
    std::size_t node = 0;
    float time = 0.0F;
    const Settings* settings = nullptr;
};

}  // namespace

void compare_motion(const Model& a, const Model& b, Findings& findings) {
    constexpr float rate = 60.0F, most_steps = 8192.0F;
    const auto nodes = pair_nodes(a, b);
    std::vector<Transform> first(a.nodes().size()), second(b.nodes().size());

    for (std::size_t clip = 0; clip < a.clips().size(); ++clip) {
        const std::string_view name = a.clips()[clip].name;
        const std::optional<std::size_t> other = b.find_clip(name);
        if (!other || a.find_clip(name) != clip || name.empty()) continue;
        const Part part{.noun = "clip", .name = std::string{name}};
        Stray strays[] = {{"nodes' positions", Measure::distance},
                          {"nodes' orientations", Measure::rotation},
                          {"nodes' scales", Measure::value}};

        const std::vector<Settings> cells = cells_of(a, clip);
        for (const Settings& settings : cells) {
            const auto from = bind_at(a, name, settings), to = bind_at(b, name, settings);
            if (from.has_value() != to.has_value()) {
                findings.add(Topic::clip, Change::changed, "being playable", part,
                             fmt::format("not in {}: {}", from ? "B" : "A", (from ? to : from).error().message));
            }
            if (!from || !to) break;

            float duration = std::max(a.clips()[clip].duration, b.clips()[*other].duration);
            if (!std::isfinite(duration) || duration < 0.0F) duration = 0.0F;
            const float step = std::max(1.0F / rate, duration / most_steps);
            for (int count = 0, last = static_cast<int>(std::ceil(duration / step)); count <= last; ++count) {
                const float time = std::min(static_cast<float>(count) * step, duration);
                (*from)->sample(time, first);
                (*to)->sample(time, second);
                for (const auto& [own, partner] : nodes) {
                    const auto note = [&, node = own](Stray& stray, const auto& value, const auto& other_value) {
                        if (value == other_value) return;
                        const double apart = gap(stray.measure, widen(value), widen(other_value));
                        if (apart > stray.most) stray = {stray.property, stray.measure, apart, node, time, &settings};
                    };
                    note(strays[0], first[own].position, second[partner].position);
                    note(strays[1], first[own].orientation, second[partner].orientation);
                    note(strays[2], first[own].scale, second[partner].scale);
                }
            }
        }
        for (const Stray& stray : strays) {
            if (stray.most <= findings.tolerance(stray.measure)) continue;
            const std::string_view node = a.nodes()[stray.node].name;
            std::string detail =
                fmt::format("{} strays by {} at {:.4g} s", node, gap_text(stray.measure, stray.most), stray.time);
            for (const source::Setting& setting : *stray.settings)
                detail += fmt::format(", {}={}", setting.name, setting.value);
            Place& place = findings.add(Topic::motion, Change::changed, stray.property, part, detail, stray.most);
            place.time = stray.time;
            place.node = node;
        }
    }
}

}  // namespace mdlrt::diff
