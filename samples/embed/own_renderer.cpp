// A host with its own file system and its own renderer, and no OpenGL: it skins on the CPU and draws with letters.
// Usage: embed_own_renderer FOLDER MODEL CLIP
#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>

#include <glm/geometric.hpp>

#include <cstdio>

using namespace mdlrt;

/// An engine would look in its own packs here, and could return a `Resource` of its own.
struct HostFiles : ResourceProvider {
    explicit HostFiles(std::filesystem::path folder) : root(std::move(folder)) {}
    Result<ResourcePtr> open(std::string_view name) const override { return open_file(root / name); }
    std::filesystem::path root;
};

struct Terminal {
    static constexpr int columns = 72, rows = 36;
    std::vector<std::string> lines{rows, std::string(columns, ' ')};
    std::vector<float> depths = std::vector<float>(columns * rows, 1.0F);

    void plot(const glm::mat4& to_clip, const glm::vec3& position, float facing) {
        const glm::vec4 clip = to_clip * glm::vec4{position, 1.0F};
        const glm::vec3 point = glm::vec3{clip} / clip.w;
        if (!(std::abs(point.x) < 0.999F && std::abs(point.y) < 0.999F)) return;
        const int column = static_cast<int>((1.0F + point.x) * columns / 2);
        const int row = static_cast<int>((1.0F - point.y) * rows / 2);
        if (!(point.z < depths[row * columns + column])) return;
        depths[row * columns + column] = point.z;
        lines[row][column] = facing > 0.8F ? '#' : facing > 0.4F ? '+' : '.';
    }
};

/// A draw list is plain data: items with geometry, a material, a transform and a bone palette.
void draw(const Camera& camera, const DrawList& list, Terminal& terminal) {
    const glm::mat4 to_clip = camera.projection() * camera.view();
    std::vector<StreamVertex> vertices;
    for (const DrawItem& item : list.items) {
        if (item.geometry == nullptr) continue;  // Particles and the like.
        vertices.resize(item.vertex_count);
        list.skin(item, vertices);
        const auto indices = std::span{item.geometry->indices}.subspan(item.indices.first, item.indices.count);
        for (std::size_t corner = 0; corner + 2 < indices.size(); corner += 3) {
            const StreamVertex &a = vertices[indices[corner]], &b = vertices[indices[corner + 1]],
                               &c = vertices[indices[corner + 2]];
            for (const glm::vec3& point : {a.position, (a.position + b.position + c.position) / 3.0F})
                terminal.plot(to_clip, point, glm::dot(a.normal, list.to_sun));
        }
    }
}

int refuse(const Error& error) {
    std::fprintf(stderr, "%s\n", to_string(error).c_str());
    return 1;
}

int main(int argc, char** argv) {
    if (argc != 4) return std::fputs("usage: embed_own_renderer FOLDER MODEL CLIP\n", stderr), 2;
    const HostFiles files{argv[1]};
    const Library library{files};
    const Result<ModelRef> model = library.find(argv[2]);
    if (!model) return refuse(model.error());

    Instance instance{*model};
    if (const Result<void> playing = instance.play(argv[3], {.transition = false}); !playing)
        return refuse(playing.error());
    instance.update(0.1F);

    Camera camera{.width = Terminal::columns,
                  .height = 2 * Terminal::rows};  // A letter is twice as tall as it is wide.
    camera.frame(instance.bounds(), {1.0F, 1.0F, 0.2F});
    DrawList list;
    instance.collect(camera, list);

    Terminal terminal;
    draw(camera, list, terminal);
    for (const std::string& line : terminal.lines)
        std::puts(line.c_str());
}
