// Controllers: their three forms, and what a compiler does to an animation's keys.
#include "odyssey/text/document.hpp"
#include "odyssey/writer/geometry.hpp"

#include <mdlrt/loader/names.hpp>

#include <glm/geometric.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace mdlrt::odyssey::text {
namespace {

bool strip_suffix(std::string_view& word, std::string_view suffix) {
    if (!word.ends_with(suffix)) return false;
    word.remove_suffix(suffix.size());
    return true;
}

/// MDLOps writes "controller8key" where it does not know a name. The width is then 0: that of the first row.
std::optional<ControllerInfo> controller_named(std::string_view word, NodeType kind) {
    if (const ControllerInfo* info = find_controller(kind, word)) return *info;
    constexpr std::string_view prefix = "controller";
    if (!word.starts_with(prefix)) return {};
    std::int32_t id = 0;
    const auto [end, fault] = std::from_chars(word.data() + prefix.size(), word.data() + word.size(), id);
    if (fault != std::errc{} || end != word.data() + word.size()) return {};
    const ControllerInfo* info = find_controller(kind, id);
    return info != nullptr ? *info : ControllerInfo{id, {}, 0};
}

void append_axis_angle(Reader& in, std::size_t first, std::vector<float>& values) {
    const glm::vec3 axis = writer::unit(in.vec3(first));
    const float angle = in.number(first + 3);
    const float half = axis == glm::vec3{0} ? 0 : angle / 2;
    const glm::vec3 turn = axis * std::sin(half);
    values.insert(values.end(), {turn.x, turn.y, turn.z, std::cos(half)});
}

void append_row(Reader& in, std::size_t first, int& width, ControllerDesc& keys) {
    if (keys.id == controller::orientation) return append_axis_angle(in, first, keys.values);
    if (keys.id == controller::detonate && !keys.bezier && in.word_count() == first) return keys.values.push_back(0);
    const std::size_t parts = keys.bezier ? 3 : 1;
    if (width == 0) width = in.word_count() >= first + 3 * parts ? 3 : 1;
    for (std::size_t i = 0; i < width * parts; ++i)
        keys.values.push_back(in.number(first + i));
}

/// Drops the keys that both their neighbours repeat.
void thin(ControllerDesc& keys) {
    const auto alike = [&](std::size_t a, std::size_t b) {
        return std::equal(&keys.values[4 * a], &keys.values[4 * a] + 4, &keys.values[4 * b],
                          [](float x, float y) { return std::abs(x - y) <= 0.0001f; });
    };
    const std::size_t count = keys.times.size();
    std::vector<std::size_t> kept;
    for (std::size_t key = count; key-- > 0;) {
        if (key == 0 || key + 2 >= count || !alike(key, key - 1) || !alike(key, kept.back())) kept.push_back(key);
    }
    for (std::size_t to = 0; to < kept.size(); ++to) {
        const std::size_t from = kept[kept.size() - 1 - to];
        keys.times[to] = keys.times[from];
        for (std::size_t i = 0; i < 4; ++i)
            keys.values[4 * to + i] = keys.values[4 * from + i];
    }
    keys.times.resize(kept.size());
    keys.values.resize(4 * kept.size());
}

ControllerDesc& keys_of(ModelDesc& model, const PositionTrack& track) {
    return model.animations[track.animation].tracks[track.track].controllers[track.controller];
}

/// Clips mostly start near the rest pose, so absolute keys start near the rest position and offsets near zero.
bool look_absolute(Document& document) {
    std::int64_t votes = 0;
    for (const PositionTrack& track : document.position_tracks) {
        const std::vector<float>& values = keys_of(document.model, track).values;
        const glm::vec3 first{values[0], values[1], values[2]};
        if (track.rest != glm::vec3{0}) votes += 2 * glm::distance(first, track.rest) < glm::length(first) ? 1 : -1;
    }
    return votes > 0;
}

bool are_absolute(Reader& in, Document& document, PositionKeys meaning) {
    if (meaning != PositionKeys::by_dialect) return meaning == PositionKeys::absolute;
    if (document.dialect.tools) return !document.dialect.offset_keys;
    if (!look_absolute(document)) return false;
    in.warn(detail::Rule::text_position_keys,
            "no exporter is named, and the position keys start at the nodes' rest positions, so they are read as "
            "absolute; the game's compiler would add them to those positions",
            document.model.animations[document.position_tracks[0].animation].line);
    return true;
}

}  // namespace

bool read_controller(Reader& in, NodeType kind, std::vector<TextKeys>& controllers) {
    const int line = in.line();
    std::string_view word = in.keyword();
    const bool is_list = strip_suffix(word, "key");
    const bool bezier = is_list && strip_suffix(word, "bezier");
    std::optional<ControllerInfo> info = controller_named(word, kind);
    if (!info) return false;
    const std::string_view name = same_name(word, info->keyword) ? info->keyword : "";
    ControllerDesc keys{.id = info->id, .bezier = bezier && info->id != controller::orientation, .absolute = !is_list};
    if (is_list) {
        in.rows([&] {
            const float time = in.number(0);
            if (!keys.times.empty() && time < keys.times.back()) {
                in.warn(detail::Rule::key_order,
                        fmt::format("the key at {} s follows a later one, at {} s", time, keys.times.back()));
            }
            keys.times.push_back(time);
            append_row(in, 1, info->width, keys);
        });
    } else {
        keys.times.push_back(0);
        append_row(in, 1, info->width, keys);
    }
    if (!keys.times.empty()) controllers.push_back({std::move(keys), name, line});
    return true;
}

void drop_foreign(Reader& in, const NodeDesc& driven, std::vector<TextKeys>& controllers) {
    std::erase_if(controllers, [&](const TextKeys& read) {
        const ControllerInfo* const info = find_controller(driven.type, read.keys.id);
        const bool foreign = info == nullptr || (!read.name.empty() && read.name != info->keyword);
        if (!foreign && (info->id != controller::detonate || driven.emitter.update == "Explosion")) return false;
        const std::string cause =
            foreign ? fmt::format("is a {} node, which lacks it", to_string(driven.type)) : "is not an Explosion";
        in.warn(detail::Rule::text_dropped_controller,
                fmt::format("controller {}{} is not written, since it may crash the game: {} {}", read.keys.id,
                            read.name.empty() ? "" : fmt::format(" ({})", read.name), in_quotes(driven.name), cause),
                read.line);
        return true;
    });
}

void finish_keys(Reader& in, Document& document, PositionKeys meaning) {
    if (are_absolute(in, document, meaning)) {
        for (const PositionTrack& track : document.position_tracks) {
            ControllerDesc& keys = keys_of(document.model, track);
            for (std::size_t row = 0; row < keys.values.size(); row += keys.bezier ? 9 : 3) {
                for (int axis = 0; axis < 3; ++axis)
                    keys.values[row + axis] -= track.rest[axis];
            }
        }
    }
    const bool pack = document.dialect.tools ? document.compress_quaternions
                                             : (document.model.class_flags & class_flag::unpacked_quaternions) == 0;
    for (AnimationDesc& animation : document.model.animations) {
        for (TrackDesc& track : animation.tracks) {
            for (ControllerDesc& keys : track.controllers) {
                if (keys.id != controller::orientation || keys.absolute) continue;
                thin(keys);
                keys.packed = pack;
            }
        }
    }
}

}  // namespace mdlrt::odyssey::text
