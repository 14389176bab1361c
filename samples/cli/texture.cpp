#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "common/output.hpp"
#include "common/png.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <glm/ext/vector_double4.hpp>
#include <glm/ext/vector_uint4_sized.hpp>

#include <algorithm>

namespace mdlrt::cli {
namespace {

/// With its top row first.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<glm::u8vec4> pixels;

    glm::u8vec4* row(int y) { return &pixels[static_cast<std::size_t>(y) * width]; }
};

/// A path, a resource's name, or a texture's name as a model or material gives it.
TextureRef open_texture(const TextureArguments& arguments, const Session& session) {
    const LoadOptions& options = session.load_options();
    if (samples::is_file(arguments.file)) {
        const std::filesystem::path path = path_from_utf8(arguments.file);
        const auto name_kind = [&](Error error) {
            // Only the refusal of an extension is about the whole file, and about no field of it.
            if (error.code != ErrorCode::unsupported || !error.field.empty()) return error;
            const std::string kind{samples::recognise(path).description};
            if (!kind.empty()) error.message = "this is " + kind + ", " + error.message;
            return error;
        };
        return need(load_texture(*need(open_file(path)), options).map_error(name_kind));
    }

    for (const std::string& name : {arguments.file, arguments.file + ".vtf", "materials/" + arguments.file + ".vtf"}) {
        Result<TextureRef> texture = load_texture(session.provider(), name, options);
        if (texture || texture.error().code != ErrorCode::not_found) return need(std::move(texture));
    }
    const auto explain = [&](Error error) {
        if (error.code == ErrorCode::not_found)
            error.message = "no such file, and no --game has a texture of this name";
        return error;
    };
    return need(odyssey::find_texture(session.provider(), arguments.file, options).map_error(explain)).texture;
}

Picture first_picture(const Texture& texture) {
    const Surface surface = texture.surface(0, 0, 0);
    Picture picture{surface.width, surface.height};
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    const std::vector<std::byte> rgba = texture.rgba(0, 0, 0);
    std::copy(rgba.begin(), rgba.end(), std::as_writable_bytes(std::span{picture.pixels}).begin());
    for (int y = 0; texture.bottom_up && y < picture.height / 2; ++y)
        std::swap_ranges(picture.row(y), picture.row(y) + picture.width, picture.row(picture.height - 1 - y));
    return picture;
}

/// The first or second half of a side. A side of one pixel is both of its halves.
std::pair<int, int> half(int side, bool second) {
    return second ? std::pair{side / 2, side} : std::pair{0, std::max(side / 2, 1)};
}

Json quadrant_means(Picture& picture) {
    Json means = Json::array();
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const auto [left, right] = half(picture.width, quadrant % 2 == 1);
        const auto [top, bottom] = half(picture.height, quadrant >= 2);
        glm::dvec4 sum{0};
        for (int y = top; y < bottom; ++y) {
            for (int x = left; x < right; ++x)
                sum += glm::dvec4{picture.row(y)[x]};
        }
        means.push_back(json_of(sum / (static_cast<double>(right - left) * (bottom - top))));
    }
    return means;
}

}  // namespace

int run_texture(const TextureArguments& arguments) {
    const auto session = need(Session::start(arguments.game));
    if (samples::is_file(arguments.file)) session->inputs().add(arguments.file);
    const samples::Output output{path_from_utf8(arguments.png), samples::FileKind::png, arguments.force};
    if (!arguments.png.empty()) need(check_output(output, session->inputs()));

    const TextureRef texture = open_texture(arguments, *session);
    Picture picture = first_picture(*texture);
    if (!arguments.png.empty()) {
        const auto png = samples::encode_png(std::as_bytes(std::span{picture.pixels}), {picture.width, picture.height});
        need(write_output(output, png, session->inputs()));
    }
    constexpr const char* format_names[]{"rgba8", "bc1", "bc2", "bc3"};
    print_json({{"width", picture.width},
                {"height", picture.height},
                {"quadrant_means", quadrant_means(picture)},
                {"format", format_names[static_cast<int>(texture->format)]},
                {"levels", texture->levels},
                {"faces", texture->faces},
                {"frames", texture->frames}});
    return 0;
}

}  // namespace mdlrt::cli
