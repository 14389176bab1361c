#include "program.hpp"

#include <fmt/format.h>
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

#include <sys/wait.h>

#include <cstring>

namespace mdlrt::test {

double Screenshot::covered() const {
    return 1.0 - static_cast<double>(std::count(pixels.begin(), pixels.end(), pixels.at(0))) / (width * height);
}

double Screenshot::share_of_magenta() const {
    const auto is_magenta = [](const auto& rgb) { return rgb[0] > 80 && rgb[2] > 80 && 4 * rgb[1] < rgb[0]; };
    return static_cast<double>(std::count_if(pixels.begin(), pixels.end(), is_magenta)) / (width * height);
}

int Player::run(std::string_view arguments) {
    const std::string command =
        fmt::format("cd '{}' && SDL_VIDEODRIVER=offscreen '{}' {} {} 2>&1", folder.path().string(), PLAYER,
                    mounts_samples ? fmt::format("--game '{}'", SAMPLES) : "", arguments);
    FILE* const pipe = popen(command.c_str(), "r");
    REQUIRE(pipe != nullptr);
    output.resize(1 << 16);
    output.resize(std::fread(output.data(), 1, output.size(), pipe));
    const int status = pclose(pipe);
    UNSCOPED_INFO(arguments << " printed: " << output);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Screenshot Player::shoot(std::string_view arguments) {
    REQUIRE(run(fmt::format("--screenshot out.png --size 120x90 --samples 0 {}", arguments)) == 0);
    Screenshot picture;
    unsigned char* const rgb =
        stbi_load((folder.path() / "out.png").c_str(), &picture.width, &picture.height, nullptr, 3);
    REQUIRE(rgb != nullptr);
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    std::memcpy(picture.pixels.data(), rgb, 3 * picture.pixels.size());
    stbi_image_free(rgb);
    return picture;
}

}  // namespace mdlrt::test
