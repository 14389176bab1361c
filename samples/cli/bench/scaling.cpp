// Work that must stay linear, timed on made-up input at one size and at ten times that.
#include "cli/bench/bench.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

#include <fmt/format.h>

#include <ctime>
#include <fstream>
#include <random>

namespace mdlrt::cli::bench {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
public:
    TemporaryFolder() {
        do {
            path_ = fs::temp_directory_path() / fmt::format("mdlrt-bench-{}", std::random_device{}());
        } while (!fs::create_directory(path_));
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    fs::path write(const std::string& name, const std::string& bytes) const {
        std::ofstream{path_ / name, std::ios::binary} << bytes;
        return path_ / name;
    }

private:
    fs::path path_;
};

/// A version 1 index of empty files, with names as long as a real game's, 20 to a folder.
std::string vpk_index(std::size_t entries) {
    const std::string empty_file = std::string(16, '\0') + "\xFF\xFF";
    std::string tree = std::string{"mdl"} + '\0';
    for (std::size_t folder = 0; folder < entries / 20; ++folder) {
        tree += fmt::format("models/workshop/player/items/set_{}", folder) + '\0';
        for (int file = 0; file < 20; ++file)
            tree += fmt::format("item_number_{}", file) + '\0' + empty_file;
        tree += '\0';
    }
    tree.append(2, '\0');
    const std::uint32_t header[] = {0x55AA1234, 1, static_cast<std::uint32_t>(tree.size())};
    return std::string{reinterpret_cast<const char*>(header), sizeof header} + tree;
}

std::string text_model(const std::string& nodes) {
    return "newmodel m\nsetsupermodel m NULL\nbeginmodelgeom m\nnode dummy m\nparent NULL\nendnode\n" + nodes +
           "endmodelgeom m\ndonemodel m\n";
}

/// Each mesh is a strip of 100 triangles.
std::string text_meshes(std::size_t meshes) {
    std::string strip = "verts 102\n";
    for (int vertex = 0; vertex < 102; ++vertex)
        strip += fmt::format("{}.125 {}.375 0.0625\n", vertex / 2, vertex % 2);
    strip += "faces 100\n";
    for (int face = 0; face < 100; ++face)
        strip += fmt::format("{} {} {} 1 0 0 0 0\n", face + 1 - face % 2, face + face % 2, face + 2);
    std::string nodes;
    for (std::size_t mesh = 0; mesh < meshes; ++mesh)
        nodes += fmt::format("node trimesh mesh{}\nparent m\n{}endnode\n", mesh, strip);
    return text_model(nodes);
}

/// Its particles live for a second, so as many are alive as are born in one.
std::string text_fountain(std::size_t particles) {
    return text_model(
        fmt::format("node emitter spray\nparent m\nupdate Fountain\nrender Normal\nblend Normal\n"
                    "birthrate {}\nlifeExp 1\nvelocity 1\nspread 1\nmass 0.1\nsizeStart 0.1\nsizeEnd 0.1\n"
                    "alphaStart 1\nalphaEnd 1\nxgrid 1\nygrid 1\nendnode\n",
                    particles));
}

/// Processor time, since on a busy machine the longer run is the likelier to be interrupted.
template <class Work>
double processor_ms(Work& work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// `prepare` takes a size, and returns the work to time at that size.
template <class Prepare>
Scaling compare(std::string name, std::string unit, std::size_t small_size, Prepare prepare) {
    Scaling scaling{std::move(name), std::move(unit), small_size, 10 * small_size};
    auto small_work = prepare(scaling.small_size);
    auto large_work = prepare(scaling.large_size);
    repeat(5, 30, 600.0, [&] {
        scaling.small_ms = std::min(scaling.small_ms, processor_ms(small_work));
        scaling.large_ms = std::min(scaling.large_ms, processor_ms(large_work));
    });
    return scaling;
}

}  // namespace

void measure_scaling(Report& report) {
    const TemporaryFolder folder;
    report.scalings.push_back(compare("mount a VPK", "entries", 10000, [&](std::size_t size) {
        return [path = folder.write(fmt::format("{}.vpk", size), vpk_index(size))] { need(Resources{}.mount(path)); };
    }));

    const Arena arena = need(Arena::create());
    report.scalings.push_back(compare("compile a text model", "meshes", 50, [&](std::size_t size) {
        return [&arena, path = folder.write(fmt::format("meshes{}.mdl", size), text_meshes(size))] {
            need(odyssey::Image::load(arena, need(ModelFiles::at(path))));
        };
    }));

    const Resources no_files;
    const Library library{no_files};
    report.scalings.push_back(compare("a frame of particles", "alive", Limits{}.particles / 10, [&](std::size_t size) {
        Instance fountain{need(library.open(folder.write(fmt::format("spray{}.mdl", size), text_fountain(size))))};
        for (int frame = 0; frame < 90; ++frame)
            fountain.update(frame_seconds);
        return [instance = std::move(fountain), list = DrawList{}, size]() mutable {
            list.clear();
            instance.update(frame_seconds);
            instance.collect(Camera{.position = {0.0F, 0.0F, 10.0F}}, list);
            constexpr std::size_t corners = 6;
            if (list.stream.size() < size * corners * 9 / 10)
                throw Error{ErrorCode::malformed, "particle benchmark", "too few particles were drawn to time"};
        };
    }));
}

}  // namespace mdlrt::cli::bench
