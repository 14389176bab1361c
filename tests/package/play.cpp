// Plays the sample's walk for a moment, and succeeds if it moved and there is something to draw.
#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/resources.hpp>

#include <cstdio>

int main(int argc, char** argv) {
    mdlrt::Resources files;
    const mdlrt::Library models{files};
    const auto model = files.mount(argv[argc - 1]).and_then([&](mdlrt::MountId) { return models.find("warden"); });
    if (!model) {
        std::puts(to_string(model.error()).c_str());
        return 1;
    }

    mdlrt::Instance warden{*model};
    const std::vector<mdlrt::Transform> rest{warden.pose().begin(), warden.pose().end()};
    if (!warden.play("walk")) return 1;
    for (int frame = 0; frame < 45; ++frame)
        warden.update(1.0F / 60.0F);

    std::size_t moved = 0;
    for (std::size_t node = 0; node < rest.size(); ++node)
        if (warden.pose()[node].position != rest[node].position) ++moved;
    mdlrt::Camera camera;
    camera.frame(warden.bounds(), (*model)->forward());
    mdlrt::DrawList list;
    warden.collect(camera, list);

    std::printf("%zu of %zu nodes moved, %zu items to draw\n", moved, rest.size(), list.items.size());
    return moved > 0 && !list.items.empty() ? 0 : 1;
}
