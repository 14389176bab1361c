// A game that owns its animation. The server sends a table of layers each tick and keeps a second of history. The
// client draws from the table, late, and shoots at what it sees; the server rewinds to judge the shot.
// Usage: embed_rewind FOLDER SOURCE_MODEL CLIP OVERLAY
#include "must.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/source/controls.hpp>
#include <mdlrt/loader/resources.hpp>

#include <glm/geometric.hpp>

#include <array>
#include <cstdio>

using namespace mdlrt;

constexpr int tick_rate = 60, last_tick = 90, lag = 30;  // The client is half a second behind.
constexpr float tick_seconds = 1.0F / tick_rate;
constexpr LayerId legs = 1, gesture = 2;

void require(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", otherwise.c_str());
    std::exit(1);
}

/// All that crosses the network in a tick. A game that sets pose parameters sends those too.
struct Packet {
    double clock = 0.0;
    Transform place;
    std::vector<Layer> layers;
};

class Server {
public:
    Server(const ModelRef& model, std::size_t clip, std::size_t overlay) : character_(model), past_(model) {
        must(character_.set_layer({.id = legs, .clip = clip, .role = Layer::Role::main_layer}));
        must(character_.set_layer({.id = gesture, .clip = overlay, .weight = 0.0F}));
    }

    /// Computes no pose: only a shot needs one.
    Packet step(int tick) {
        constexpr glm::vec3 velocity{0.0F, 200.0F, 0.0F};
        Layer rising = character_.layer(gesture).value();
        rising.weight = static_cast<float>(tick) / last_tick;
        must(character_.set_layer(rising));
        character_.advance(tick_seconds);
        character_.set_transform({.position = character_.transform().position + tick_seconds * velocity});
        character_.save(history_[tick % tick_rate]);

        const std::span<const Layer> layers = character_.layers();
        return {character_.clock(), character_.transform(), {layers.begin(), layers.end()}};
    }

    /// Against the hitboxes as they stood at a tick of the last second. A spare instance goes back in time.
    std::optional<Hit> trace(const Segment& shot, int tick) {
        must(past_.restore(history_[tick % tick_rate]));
        past_.evaluate();
        return past_.intersect(shot);
    }

private:
    Instance character_, past_;
    std::array<std::vector<std::byte>, tick_rate> history_;
};

/// The client plays no clip of its own.
void show(const Packet& packet, Instance& character, DrawList& list) {
    must(character.set_layers(packet.layers));
    character.set_clock(packet.clock);
    character.set_transform(packet.place);
    character.update(0.0F);

    Camera camera;
    camera.frame(character.bounds(), character.model()->forward());
    list.clear();
    character.collect(camera, list);
}

/// From the front, through the middle of the first hitbox.
Segment aim_at(const Instance& character) {
    constexpr glm::vec3 range{100.0F, 0.0F, 0.0F};
    const auto* const controls = character.as<source::Controls>();
    source::PosedHitbox hitbox;
    require(controls != nullptr && controls->hitboxes({&hitbox, 1}) != 0, "the model has no hitboxes");
    const glm::vec3 middle = character.transform() * hitbox.transform * hitbox.box.centre();
    return {middle + range, middle - range};
}

int main(int argc, char** argv) {
    if (argc != 5) return std::fputs("usage: embed_rewind FOLDER SOURCE_MODEL CLIP OVERLAY\n", stderr), 2;
    Resources files;
    must(files.mount(argv[1]));
    const Library server_library{files, {.load_materials = false}}, client_library{files};

    const ModelRef model = must(server_library.find(argv[2]));
    const std::optional<std::size_t> clip = model->find_clip(argv[3]), overlay = model->find_clip(argv[4]);
    require(clip && overlay, "the model lacks one of those clips");
    Server server{model, *clip, *overlay};
    Instance seen{must(client_library.find(argv[2]))};
    DrawList list;

    std::vector<Packet> network;
    for (int tick = 0; tick <= last_tick; ++tick) {
        network.push_back(server.step(tick));
        if (tick >= lag) show(network[tick - lag], seen, list);
    }
    require(!list.items.empty(), "the client drew nothing");

    constexpr float tolerance = 0.01F;
    const Segment shot = aim_at(seen);
    const std::optional<Hit> claimed = seen.intersect(shot), judged = server.trace(shot, last_tick - lag);
    require(claimed && judged, "the shot missed");
    require(glm::distance(claimed->point, judged->point) < tolerance, "the server saw another pose");
    require(!server.trace(shot, last_tick), "the shot would have hit with no rewinding");
    std::printf("the shot misses now, and hits group %d as the client saw it\n", judged->surface);
}
