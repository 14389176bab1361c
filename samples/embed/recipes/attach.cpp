// Puts one model in another's hand.
#include "recipes.hpp"

#include <glm/geometric.hpp>

using namespace mdlrt;

void attach_model(const Library& library) {
    Instance warden{must(library.find("warden"))};
    const Instance* blade = must(warden.attach("rhand", Instance{must(library.find("blade"))}));
    warden.set_attachment_offset(blade, {.position = {0.0F, 0.0F, 0.1F}, .scale = 1.2F});

    must(warden.play("walk"));
    warden.update(0.5F);  // The blade's frame too.
    const glm::vec3 hand = warden.hook("rhand").value().position;
    std::printf("the blade is %.2f m from the hand\n", glm::distance(blade->transform().position, hand));
}
