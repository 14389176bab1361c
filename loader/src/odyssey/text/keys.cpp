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

void append_row(Reader& in, float time, std::size_t first, int& width, TextKeys& read) {
    ControllerDesc& keys = read.keys;
    keys.times.push_back(time);
    if (in.is_decompiled() && keys.id == controller::position) read.positions.push_back(in.precise_vec3(first));
    if (in.is_decompiled() && keys.id == controller::orientation)
        read.prints.push_back(fingerprint(time, in.vec3(first), in.number(first + 3)));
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
        const glm::vec3 rest{track.rest};
        if (rest != glm::vec3{0}) votes += 2 * glm::distance(first, rest) < glm::length(first) ? 1 : -1;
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

/// Decompiled text has enough digits for the difference to be the stored offset, or else a mark that holds it.
void make_offsets(ControllerDesc& keys, const PositionTrack& track) {
    const std::size_t stride = keys.bezier ? 9 : 3;
    const auto put = [&](std::size_t row, const glm::vec3& offset) {
        std::memcpy(&keys.values[row * stride], &offset, sizeof offset);
    };
    std::vector<Print> prints;
    for (std::size_t row = 0; row < keys.times.size(); ++row) {
        const float* const typed = &keys.values[row * stride];
        const glm::vec3 offset = track.positions.size() != keys.times.size()
                                     ? glm::vec3{typed[0], typed[1], typed[2]} - glm::vec3{track.rest}
                                     : glm::vec3{track.positions[row] - track.rest};
        put(row, offset);
        prints.push_back(fingerprint(keys.times[row], offset));
    }
    const std::vector<int> matches = match_marks(prints, track.marks);
    for (std::size_t row = 0; row < matches.size(); ++row) {
        if (matches[row] >= 0) put(row, track.marks[matches[row]].value);
    }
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
    TextKeys read{
        {.id = info->id, .bezier = bezier && info->id != controller::orientation, .absolute = !is_list}, name, line};
    const ControllerDesc& keys = read.keys;
    if (is_list) {
        in.rows([&] {
            const float time = in.number(0);
            if (!keys.times.empty() && time < keys.times.back()) {
                in.warn(detail::Rule::key_order,
                        fmt::format("the key at {} s follows a later one, at {} s", time, keys.times.back()));
            }
            append_row(in, time, 1, info->width, read);
        });
    } else {
        append_row(in, 0, 1, info->width, read);
    }
    if (!keys.times.empty()) controllers.push_back(std::move(read));
    return true;
}

void drop_foreign(Reader& in, const NodeDesc& driven, std::vector<TextKeys>& controllers) {
    std::erase_if(controllers, [&](const TextKeys& read) {
        if (read.exact) return false;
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

ControllerDesc restore_keys(TextKeys& read, bool packed) {
    if (read.prints.empty()) return std::move(read.keys);
    const std::vector<int> matches = match_marks(read.prints, read.marks);
    for (std::size_t row = 0; row < matches.size(); ++row) {
        if (matches[row] >= 0)
            std::memcpy(&read.keys.values[4 * row], &read.marks[matches[row]].value, sizeof(glm::vec4));
    }
    read.keys.packed = read.packed.value_or(packed && !read.keys.absolute);
    return std::move(read.keys);
}

void finish_keys(Reader& in, Document& document, PositionKeys meaning) {
    if (are_absolute(in, document, meaning)) {
        for (const PositionTrack& track : document.position_tracks)
            make_offsets(keys_of(document.model, track), track);
    }
    const bool pack = document.dialect.tools ? document.compress_quaternions
                                             : (document.model.class_flags & class_flag::unpacked_quaternions) == 0;
    for (AnimationDesc& animation : document.model.animations) {
        if (animation.node_count) continue;  // It was decompiled, and keeps every key.
        for (TrackDesc& track : animation.tracks) {
            for (ControllerDesc& keys : track.controllers) {
                if (keys.id != controller::orientation || keys.absolute || keys.columns) continue;
                thin(keys);
                keys.packed = pack;
            }
        }
    }
}

}  // namespace mdlrt::odyssey::text
