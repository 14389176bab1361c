#include "player/view.hpp"

#include "player/subject.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/source/controls.hpp>

#include <fmt/format.h>
#include <glm/ext/quaternion_common.hpp>
#include <glm/trigonometric.hpp>

#include <numbers>

namespace mdlrt::player {
namespace {

constexpr float steepest = 1.555F;
/// Vertical, in degrees. Source gives a view model 54 across a screen of 4:3.
constexpr float orbit_fov = 40.0F, view_model_fov = 41.83F;

glm::vec3 way_of(float heading, float pitch) {
    return {std::cos(pitch) * std::cos(heading), std::cos(pitch) * std::sin(heading), std::sin(pitch)};
}

Transform require_hook(const Scene& scene, const std::string& name) {
    const Instance* const actor = scene.actor();
    if (const auto hook = actor != nullptr ? actor->hook(name) : std::nullopt) return *hook;
    throw Error{ErrorCode::not_found, std::string{actor != nullptr ? actor->model()->name() : "the area"},
                fmt::format("has no node or attachment called '{}'", name)};
}

glm::vec3 find_point(const Scene& scene, const std::string& text) {
    const std::optional<glm::vec3> point = parse_point(text);
    return point ? *point : require_hook(scene, text).position;
}

glm::vec3 front_of(const Instance& actor) {
    const auto* const model = actor.model()->as<source::Model>();
    if (model == nullptr) return actor.model()->forward();
    // Source's compiler gives a quarter turn to static props and sequences, but not to the rest pose or a delta on it.
    const std::optional<Playback> playing = actor.playback();
    const std::optional<std::size_t> clip = playing ? model->find_clip(playing->clip) : std::nullopt;
    const bool turned = (model->image().header().flags & source::header_flag::static_prop) != 0 ||
                        (clip && (model->sequence(*clip)->flags & source::clip_flag::delta) == 0);
    return turned ? model->forward() : glm::vec3{0, -1, 0};
}

/// How far from its centre `camera` must stand to see every corner of `bounds`.
float fitting_distance(const Camera& camera, const Bounds& bounds, float aspect) {
    const float slope = 0.92F * std::tan(0.5F * camera.vertical_fov);
    float distance = 0.0F;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 point = glm::mix(bounds.min, bounds.max, glm::bvec3{corner & 1, corner & 2, corner & 4});
        const glm::vec3 seen = glm::conjugate(camera.orientation) * (point - bounds.centre());
        distance = std::max(distance, seen.z + std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / slope);
    }
    return distance;
}

/// Eye height over the middle of the largest face of floor in the room's walkmesh.
std::optional<glm::vec3> standing_place(const Instance& room) {
    const auto& model = *room.model()->as<odyssey::Model>();
    std::optional<glm::vec3> place;
    float largest = 0.0F;
    for (std::size_t node = 0; node < model.nodes().size(); ++node) {
        if (model.node(node).type != odyssey::NodeType::aabb) continue;
        const odyssey::MeshNode& mesh = *odyssey::as_mesh(model.node(node));
        const Strided<glm::vec3> positions = model.image().rows(mesh).positions;
        if (positions.empty()) continue;
        for (const odyssey::Face& face : mesh.faces) {
            const auto corner = [&](int index) {
                return room.transform() * room.pose()[node] * positions[face.vertices[index]];
            };
            const float floor = glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z;
            if (!(floor > largest && floor < 1e12F)) continue;
            largest = floor;
            place = (corner(0) + corner(1) + corner(2)) / 3.0F + glm::vec3{0.0F, 0.0F, 1.7F};
        }
    }
    return place;
}

}  // namespace

void View::enter(const odyssey::Area& area, const Framing& framing) {
    for (const Instance& room : area.rooms()) {
        const std::optional<glm::vec3> place = standing_place(room);
        if (!place) continue;
        const glm::vec3 from_middle = *place - room.bounds().centre();
        heading_ = std::atan2(from_middle.y, from_middle.x) + glm::radians(framing.yaw - Framing{}.yaw);
        distance_ = 5.0F;
        target_ = *place - distance_ * backwards();
        return;
    }
}

void View::frame(Scene& scene, const Framing& framing, glm::ivec2 pixels) {
    fov = framing.fov;
    first_person = framing.first_person;
    subject_ = subject_of(scene);
    if (!(subject_.radius() < 1e9F)) subject_ = {};
    if (subject_.radius() < 1e-4F) subject_ = {subject_.centre() - 1.0F, subject_.centre() + 1.0F};

    const glm::vec3 front = scene.actor() != nullptr ? front_of(*scene.actor()) : glm::vec3{0, -1, 0};
    front_ = std::atan2(front.y, front.x);
    heading_ = front_ + glm::radians(framing.yaw);
    pitch_ = std::clamp(glm::radians(framing.pitch), -steepest, steepest);
    target_ = framing.look_at.empty() ? subject_.centre() : find_point(scene, framing.look_at);
    flying_ = scene.area && scene.cast.empty();
    farthest_ = scene.area ? 2.0F * scene.area->bounds().radius() : 0.0F;
    const float whole =
        fitting_distance(orbit_camera(), subject_, static_cast<float>(pixels.x) / static_cast<float>(pixels.y));
    distance_ = framing.distance.value_or(framing.look_at.empty() ? whole : 0.3F * whole);
    if (flying_ && !framing.distance && framing.look_at.empty()) enter(*scene.area, framing);
    const bool may_turn = scene.actor() != nullptr && !scene.is_cutscene && framing.yaw == Framing{}.yaw;
    if (may_turn && shows_only_backs(*scene.actor(), orbit_camera().position)) heading_ += std::numbers::pi_v<float>;

    if (!framing.camera.empty()) require_hook(scene, framing.camera);
    if (!framing.gaze.empty() && framing.gaze != "camera") find_point(scene, framing.gaze);
    node = framing.camera;
    gaze = framing.gaze;
}

void View::follow_cast(Scene& scene) {
    if (std::none_of(scene.cast.begin(), scene.cast.end(), std::mem_fn(&Performer::in_shot))) return;
    subject_ = subject_of(scene);
    target_ = subject_.centre();
    distance_ = fitting_distance(orbit_camera(), subject_, 1.0F);
}

glm::vec3 View::backwards() const {
    return way_of(heading_, pitch_);
}

/// At the model's origin if it stands or hovers there, and otherwise at its lowest point.
glm::vec3 View::ground() const {
    const bool hovers = subject_.min.z > 0.0F && subject_.min.z < subject_.radius();
    return {glm::vec2{subject_.centre()}, hovers ? 0.0F : subject_.min.z};
}

glm::vec3 View::direction(glm::vec2 degrees) const {
    return way_of(front_ + glm::radians(degrees.x), glm::radians(degrees.y));
}

glm::vec2 View::angles(const glm::vec3& way) const {
    return {std::remainder(glm::degrees(std::atan2(way.y, way.x) - front_), 360.0F),
            glm::degrees(std::asin(std::clamp(way.z, -1.0F, 1.0F)))};
}

void View::turn(glm::vec2 radians) {
    const glm::vec3 before = backwards();
    heading_ -= radians.x;
    pitch_ = std::clamp(pitch_ + radians.y, -steepest, steepest);
    if (flying_) target_ += distance_ * (before - backwards());
}

void View::pan(glm::vec2 fraction) {
    target_ += orbit_camera().orientation * glm::vec3{-fraction.x, fraction.y, 0.0F} * distance_;
}

void View::zoom(float steps) {
    if (flying_) return move({0.0F, 0.0F, -0.2F * steps});
    const float radius = subject_.radius();
    distance_ = std::clamp(distance_ * std::pow(0.87F, steps), 0.01F * radius, 1000.0F * radius);
}

void View::move(const glm::vec3& seconds) {
    const float speed = flying_ ? 6.0F : 0.5F * distance_;
    target_ +=
        speed * (orbit_camera().orientation * glm::vec3{seconds.x, 0.0F, seconds.z} + glm::vec3{0, 0, seconds.y});
}

Camera View::orbit_camera() const {
    Camera camera{.position = backwards()};
    camera.look_at(glm::vec3{0.0F});
    camera.position = target_ + distance_ * backwards();
    camera.vertical_fov = fov ? glm::radians(*fov) : flying_ ? camera.vertical_fov : glm::radians(orbit_fov);
    camera.near_plane = flying_ ? 0.1F : 0.02F * distance_;
    camera.far_plane = glm::distance(camera.position, subject_.centre()) + 50.0F * subject_.radius() + farthest_;
    return camera;
}

Camera View::camera(Scene& scene, glm::ivec2 pixels) const {
    Camera camera = orbit_camera();
    Instance* const actor = scene.actor();
    Camera lens{.far_plane = std::max(camera.far_plane, Camera{}.far_plane)};
    if (fov) lens.vertical_fov = glm::radians(*fov);
    if (actor != nullptr && first_person) {
        camera = lens;
        camera.vertical_fov = glm::radians(fov.value_or(view_model_fov));
        camera.look_at(actor->model()->forward());
    } else if (actor != nullptr && !node.empty()) {
        if (const auto* const controls = actor->as<odyssey::Controls>()) {
            camera = controls->viewpoint(node, lens).value_or(camera);
        } else if (const std::optional<Transform> hook = actor->hook(node)) {
            // A Source attachment points along +X, with +Z up.
            camera = lens;
            camera.position = hook->position;
            camera.orientation = hook->orientation * glm::quat{0.5F, glm::vec3{0.5F, -0.5F, -0.5F}};
        }
    }
    camera.width = pixels.x;
    camera.height = pixels.y;
    return camera;
}

void View::aim_gaze(Scene& scene, bool at_once) const {
    Instance* const actor = scene.actor();
    if (actor == nullptr) return;
    std::optional<glm::vec3> point = gaze == "camera" ? orbit_camera().position : parse_point(gaze);
    if (const auto hook = point || gaze.empty() ? std::nullopt : actor->hook(gaze)) point = hook->position;

    if (auto* const controls = actor->as<source::Controls>()) controls->set_eye_target(point);
    if (auto* const controls = actor->as<odyssey::Controls>()) {
        if (point)
            controls->look_at({.target = *point, .seconds = at_once ? 0.0F : odyssey::LookAt{}.seconds});
        else
            controls->look_away();
    }
}

}  // namespace mdlrt::player
