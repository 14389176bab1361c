// What a TXI does to a picture's pixels.
#include "odyssey/textures/readers.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <utility>

namespace mdlrt::odyssey {
namespace {

using namespace textures;

/// One picture of an editable texture.
struct Canvas {
    std::byte* pixels;
    int width;
    int height;

    std::byte* at(int x, int y) const { return pixels + (static_cast<std::size_t>(y) * width + x) * 4; }
};

Canvas canvas(Texture& texture, int index) {
    return {writable(texture, index / texture.faces, index % texture.faces, 0).data(), texture.width, texture.height};
}

/// Cells become frames, from the corner where u = v = 0 and along u first.
Texture cut_grid(Texture whole, int columns, int rows, const Limits& limits) {
    whole = editable(std::move(whole), limits);
    const Canvas sheet = canvas(whole, 0);
    Texture cells;
    cells.width = whole.width / columns;
    cells.height = whole.height / rows;
    cells.frames = columns * rows;
    cells.bottom_up = whole.bottom_up;
    allocate(cells, limits);
    for (int frame = 0; frame < cells.frames; ++frame) {
        const Canvas cell = canvas(cells, frame);
        const int left = frame % columns * cell.width;
        const int bottom = frame / columns * cell.height;
        for (int y = 0; y < cell.height; ++y)
            std::copy_n(sheet.at(left, bottom + y), cell.width * 4, cell.at(0, y));
    }
    return cells;
}

void cut_as_asked(Picture& picture, const Resource& file, const LoadOptions& options) {
    Texture& texture = picture.texture;
    const Txi& txi = picture.txi;
    if (texture.frames > 1 || texture.faces > 1 || txi.file_range > 0) return;
    const auto misfit = [&](std::string_view asked) {
        detail::warn(options.on_warning, detail::Rule::txi_misfit, file.origin(),
                     fmt::format("the TXI asks for {}, which a picture of {} x {} cannot hold; it is used whole", asked,
                                 texture.width, texture.height));
    };
    if (txi.cube) {
        if (texture.height != texture.width * cube_faces) return misfit("six stacked squares");
        texture = orient_cube(cut_grid(std::move(texture), 1, cube_faces, options.limits), options.limits);
    } else if (txi.procedure == Txi::Procedure::cycle && txi.columns * txi.rows > 1) {
        if (txi.columns > texture.width || txi.rows > texture.height)
            return misfit(fmt::format("{} x {} frames", txi.columns, txi.rows));
        texture = cut_grid(std::move(texture), txi.columns, txi.rows, options.limits);
    }
}

void turn(const Canvas& from, const Canvas& to, int quarters) {
    const int last = to.width - 1;
    for (int y = 0; y <= last; ++y) {
        for (int x = 0; x <= last; ++x) {
            int from_x = x;
            int from_y = y;
            for (int quarter = 0; quarter < quarters; ++quarter)
                from_x = std::exchange(from_y, last - from_x);
            std::copy_n(from.at(from_x, from_y), 4, to.at(x, y));
        }
    }
}

/// The games' own packs hold height maps that are already converted, with their TXI unchanged.
/// Normals point out of the surface on the whole, so blue far outweighs red and green; in a height map all are alike.
bool holds_normals(const Texture& texture) {
    std::array<std::uint64_t, 4> sums{};
    for (std::size_t at = 0; at < texture.pixels.size(); ++at)
        sums[at % 4] += std::to_integer<unsigned>(texture.pixels[at]);
    constexpr std::uint64_t margin = 32;
    return sums[2] > std::max(sums[0], sums[1]) + margin * (texture.pixels.size() / 4);
}

/// The normal at a pixel leans away from the slope between its neighbours on either side, which wrap unless clamped.
void heights_to_normals(const Canvas& picture, const Texture& sampling, float strength) {
    std::vector<std::uint8_t> heights(static_cast<std::size_t>(picture.width) * picture.height);
    for (std::size_t at = 0; at < heights.size(); ++at)
        heights[at] = std::to_integer<std::uint8_t>(picture.pixels[at * 4]);
    const auto inside = [](int at, int side, bool clamp) {
        return clamp ? std::clamp(at, 0, side - 1) : (at + side) % side;
    };
    const auto height = [&](int x, int y) {
        const auto row = static_cast<std::size_t>(inside(y, picture.height, sampling.clamp_v));
        return static_cast<float>(heights[row * picture.width + inside(x, picture.width, sampling.clamp_u)]);
    };
    constexpr float strongest = 1e6F;  // Keeps the squares of slopes finite.
    const float per_step = std::clamp(strength, -strongest, strongest) / (2 * 255);
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            const glm::vec3 normal = glm::normalize(glm::vec3{(height(x - 1, y) - height(x + 1, y)) * per_step,
                                                              (height(x, y - 1) - height(x, y + 1)) * per_step, 1});
            for (int axis = 0; axis < 3; ++axis)
                picture.at(x, y)[axis] = static_cast<std::byte>(static_cast<int>(normal[axis] * 127.5F + 128));
        }
    }
}

}  // namespace

Picture read_picture(const Resource& file, const PictureType& type, const Txi& txi, const LoadOptions& options) {
    return detail::take(detail::guarded(file.origin(), [&]() -> Result<Picture> {
        TextureFile stored{file, options.limits};
        Picture picture = type.read(stored, txi, options.limits);
        cut_as_asked(picture, file, options);
        set_sampling(picture.texture, picture.txi);
        picture.texture.origin = file.origin();
        return picture;
    }));
}

void set_sampling(Texture& texture, const Txi& txi) {
    texture.clamp_u = txi.clamp_u;
    texture.clamp_v = txi.clamp_v;
    texture.smooth = txi.filter;
    texture.mipmap = txi.mipmap;
}

Texture orient_cube(Texture faces, const Limits& limits) {
    // Artists draw the four sides upright in a world whose Z is up, and put -X first.
    constexpr std::array<int, cube_faces> drawn_as{1, 0, 2, 3, 4, 5};
    constexpr std::array<int, cube_faces> quarter_turns{1, 3, 0, 2, 2, 0};
    faces = editable(std::move(faces), limits);
    Texture cube = faces;
    cube.frames = 1;
    cube.faces = cube_faces;
    for (int face = 0; face < cube_faces; ++face)
        turn(canvas(faces, drawn_as[face]), canvas(cube, face), quarter_turns[face]);
    return cube;
}

void convert_height_map(Picture& picture, const Limits& limits) {
    if (picture.txi.bump != Txi::Bump::height_map) return;
    Texture plain = editable(picture.texture, limits);
    if (holds_normals(plain)) return;
    for (int index = 0; index < plain.frames * plain.faces; ++index)
        heights_to_normals(canvas(plain, index), plain, picture.txi.bump_scale);
    picture.texture = std::move(plain);
}

}  // namespace mdlrt::odyssey
