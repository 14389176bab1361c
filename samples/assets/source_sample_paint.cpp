#include "source_sample.hpp"

#include "paint.hpp"

#include <fmt/format.h>

namespace mdlrt::samples::owl {
namespace {

struct Plumage {
    std::string_view name;
    glm::vec3 dark, middle, pale;
};

constexpr Plumage plumages[] = {{"tawny", rgb(0x4A2C18), rgb(0xA8683A), rgb(0xF4E3C1)},
                                {"snowy", rgb(0x565C68), rgb(0xD5D9E0), rgb(0xFFFFFF)}};

/// A point of a row of overlapping feathers whose round tips point down.
struct Feather {
    Feather(glm::vec2 uv, glm::vec2 count) {
        const glm::vec2 grid = uv * count;
        for (const float row : {std::floor(grid.y) + 1, std::floor(grid.y)}) {
            const float x = grid.x + row / 2;
            offset = {repeat(x, 1), grid.y - row};
            shade = scatter({static_cast<int>(std::round(x)) % static_cast<int>(count.x), row, 0});
            outwards = glm::length(glm::vec2{offset.x / 0.56f, std::min(offset.y, 0.0f) / 0.95f});
            if (outwards < 1) return;
        }
        outwards = 0;
    }

    glm::vec2 offset{0};  ///< From the middle of the feather's root.
    float outwards = 0;   ///< 1 at its rim.
    float shade = 0;
};

glm::vec3 coat(const Plumage& plumage, const Feather& feather) {
    const glm::vec3 vane = glm::mix(plumage.middle, plumage.dark, 0.1f + 0.3f * feather.shade);
    return glm::mix(vane, plumage.dark, 0.7f * ramp(0.72f, 1, feather.outwards));
}

glm::vec3 paint_breast(const Plumage& plumage, glm::vec2 uv) {
    const Feather feather{uv, {26, 17}};
    const glm::vec3 down = glm::mix(plumage.pale, plumage.middle, 0.45f * ramp(0.7f, 1, feather.outwards));
    const float fleck = ramp(1, 0.7f, glm::length((feather.offset + glm::vec2{0, 0.5f}) / glm::vec2{0.11f, 0.3f}));
    const glm::vec3 bib = glm::mix(down, plumage.dark, feather.shade > 0.45f ? 0.8f * fleck : 0);
    return glm::mix(coat(plumage, feather), bib, ramp(0.2f, 0.14f, std::abs(uv.x - 0.5f)));
}

glm::vec3 paint_face(const Plumage& plumage, glm::vec2 uv) {
    static const Loft shape = head_shape();
    const glm::vec3 point = shape.spot(uv).at;
    const glm::vec2 from_eye{std::abs(point.x) - eye_centre.x, point.z - eye_centre.z + 0.25f};
    const float distance = glm::length(from_eye), in_front = ramp(1.2f, 1.8f, point.y);
    const float rays = 0.5f + 0.5f * std::sin(30 * std::atan2(from_eye.y, from_eye.x));
    glm::vec3 disc = glm::mix(plumage.pale, plumage.middle, 0.3f * rays * ramp(1.4f, 2.4f, distance));
    disc = glm::mix(disc, plumage.dark, ramp(1.65f, 1.3f, glm::length(from_eye - glm::vec2{0, 0.25f})));
    const glm::vec3 colour = glm::mix(coat(plumage, {uv, {34, 18}}), disc, in_front * ramp(2.45f, 2.35f, distance));
    return glm::mix(colour, plumage.dark, in_front * stripe(distance - 2.45f, 0.13f));
}

glm::vec3 paint_wing(const Plumage& plumage, glm::vec2 uv) {
    const float quill = std::abs(repeat(uv.x * 14, 1));
    glm::vec3 flight = glm::mix(plumage.dark, plumage.middle, 0.25f);
    flight = glm::mix(flight, plumage.pale, 0.55f * stripe(repeat(uv.y * 11 - quill * 0.6f, 1), 0.13f));
    flight *= 1 - 0.5f * ramp(0.38f, 0.5f, quill);
    const Feather feather{uv, {14, 14}};
    const bool covert = uv.y * 14 - feather.offset.y > 6.5f;
    return glm::mix(covert ? coat(plumage, feather) : flight, plumage.middle * 0.85f, ramp(0.85f, 0.93f, uv.y));
}

glm::vec3 paint_bark(glm::vec2 uv) {
    static const Loft shape = stump_shape();
    const glm::vec3 point = shape.spot(uv).at;
    const float furrows = noise(point * glm::vec3{2.6f, 2.6f, 0.35f}), radius = glm::length(glm::vec2{point});
    glm::vec3 side = glm::mix(rgb(0x34261C), rgb(0x7A5C42), ramp(0.2f, 0.7f, furrows));
    side = glm::mix(side, rgb(0x5C7436), ramp(1.6f, 0.2f, point.z + 2 * noise(point) - 1));
    const glm::vec3 top =
        glm::mix(rgb(0xD9B583), rgb(0xA97F50), stripe(repeat(radius + 0.2f * noise(point), 0.5f), 0.06f));
    return glm::mix(side, top, ramp(0.66f, 0.68f, uv.y));
}

glm::vec4 paint_iris(glm::vec2 uv) {
    const float radius = glm::length(uv - 0.5f);
    glm::vec3 colour = glm::mix(rgb(0xFFD23C), rgb(0xE07A10), ramp(0.25f, 0.46f, radius));
    colour = glm::mix(colour, rgb(0x08060A), ramp(0.235f, 0.22f, radius));
    colour = glm::mix(colour, glm::vec3{1}, ramp(0.055f, 0.04f, glm::distance(uv, {0.41f, 0.58f})));
    return {colour, ramp(0.48f, 0.45f, radius)};
}

void write_texture(const Folder& folder, std::string_view name, int side, const Painter& paint, bool clamped = false) {
    const std::vector<glm::u8vec4> pixels = paint_pixels({side, side}, paint);
    folder.write(fmt::format("materials/models/owl/{}.vtf", name),
                 convert::write_vtf(side, side, {&pixels.front().x, pixels.size() * 4}, clamped));
}

}  // namespace

void write_materials(const Folder& folder, convert::SourceModel& model) {
    const auto add = [&](const std::string& name, int side, const std::function<glm::vec3(glm::vec2)>& paint,
                         std::string_view shader = "VertexLitGeneric", std::string_view more = {}) {
        write_texture(folder, name, side, [&](glm::vec2 uv) { return glm::vec4{paint(uv), 1}; });
        folder.write(
            fmt::format("materials/models/owl/{}.vmt", name),
            fmt::format("{}\n{{\n\t$basetexture \"models/owl/{}\"\n\t$halflambert 1\n{}}}\n", shader, name, more));
        model.materials.push_back(name);
        return static_cast<int>(model.materials.size()) - 1;
    };
    model.material_folders = {"models/owl/"};
    write_texture(folder, "iris", 128, paint_iris, true);
    const int shared[] = {
        add("horn", 16, [](glm::vec2 uv) { return glm::mix(rgb(0xB8741C), rgb(0xF2B640), uv.y); }),
        add("bark", 256, paint_bark),
        add(
            "eye", 4, [](glm::vec2) { return rgb(0x2A160A); }, "Eyes", "\t$iris \"models/owl/iris\"\n"),
    };
    for (const Plumage& plumage : plumages) {
        const auto feathers = [&](std::string_view part, glm::vec3 (*paint)(const Plumage&, glm::vec2)) {
            return add(fmt::format("{}_{}", plumage.name, part), 512, [&](glm::vec2 uv) { return paint(plumage, uv); });
        };
        model.skins.push_back({feathers("breast", paint_breast), feathers("face", paint_face),
                               feathers("wing", paint_wing), shared[0], shared[1], shared[2]});
    }
}

}  // namespace mdlrt::samples::owl
