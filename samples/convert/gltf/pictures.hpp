// A material's textures, repainted into the PNG pictures that a glTF material reads.
#pragma once

#include "convert/gltf/document.hpp"

#include <mdlrt/engine/material.hpp>

#include <functional>

namespace mdlrt::gltf {

/// glTF's v runs down a picture. Odyssey's runs up, so its pictures and UVs are both turned over.
[[nodiscard]] inline bool v_runs_up(Format format) {
    return format == Format::odyssey;
}

/// The brightest of the three.
[[nodiscard]] inline float peak_of(const glm::vec3& colour) {
    return std::max({colour.r, colour.g, colour.b});
}

/// From a colour as a screen shows it to linear light, clamped to between 0 and 1.
[[nodiscard]] glm::vec3 to_linear(const glm::vec3& colour);

/// How strongly a surface reflects and shines, from 0 to 1, as glTF's two numbers.
struct Finish {
    float reflection = 0.0F;
    float highlight = 0.0F;
    float highlight_roughness = 1.0F;

    [[nodiscard]] float metalness() const;
    [[nodiscard]] float roughness() const;
};

/// Each call returns one of the file's textures, or none if the material has no such picture.
/// A picture is made once, however many materials have it.
class Pictures {
public:
    enum class Coverage : std::uint8_t { full, cut_out, partial };
    struct Picture {
        int texture = -1;
        Coverage coverage = Coverage::full;
    };

    explicit Pictures(Document& document) : document_(document) {}

    /// With its alpha only if that is opacity. A tint that has a mask is painted in, and an iris takes its place.
    Picture base(const Material& terms, Format format);
    /// The base, where it glows.
    Picture glow(const Material& terms, Format format);
    Picture normals(const Material& terms, Format format);
    /// Roughness in green and metalness in blue. There is none unless a mask makes them vary.
    Picture finish(const Material& terms, const Finish& strongest, Format format);
    Picture lightmap(const Material& terms, Format format);

private:
    struct Texels;
    /// `recipe` tells this painting of `source` from any other.
    Picture paint(const Texture* source, int frame, Format format, const std::string& recipe,
                  const std::function<void(Texels&)>& repaint);

    Document& document_;
    std::map<std::string, Picture> painted_;
};

}  // namespace mdlrt::gltf
