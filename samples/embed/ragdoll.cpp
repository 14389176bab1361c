// A host with its own physics: a Source character runs, becomes a ragdoll made from its .phy, and falls on a floor.
// The physics is Bullet's, which the libraries know nothing of.
// Usage: embed_ragdoll GAME MODEL CLIP [PARAMETER VALUE]
#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/source/controls.hpp>
#include <mdlrt/loader/resources.hpp>

#include <btBulletDynamicsCommon.h>
#include <glm/gtc/quaternion.hpp>

#include <cstdio>
#include <deque>
#include <utility>

using namespace mdlrt;

constexpr float metres_per_inch = 0.0254F;  // Bullet is tuned for metres.
constexpr float frame_seconds = 1.0F / 60.0F;

btVector3 to_bullet(const glm::vec3& inches) {
    return btVector3{inches.x, inches.y, inches.z} * metres_per_inch;
}

btTransform to_bullet(const Transform& transform) {
    const glm::quat& turn = transform.orientation;
    return btTransform{btQuaternion{turn.x, turn.y, turn.z, turn.w}, to_bullet(transform.position)};
}

Transform from_bullet(const btTransform& transform) {
    const btVector3 inches = transform.getOrigin() / metres_per_inch;
    const btQuaternion turn = transform.getRotation();
    return {{inches.x(), inches.y(), inches.z()}, 1.0F, glm::quat{turn.w(), glm::vec3{turn.x(), turn.y(), turn.z()}}};
}

/// Where each solid is in the world.
std::vector<Transform> places_of(const source::Collision& collision, const Instance& instance) {
    std::vector<Transform> places;
    for (const source::Solid& solid : collision.solids)
        places.push_back(solid.bone < 0 ? instance.transform() : instance.transform() * instance.pose()[solid.bone]);
    return places;
}

/// A world with a floor at z = 0, and a body for each solid. Bullet wants a body's origin at its centre of mass.
class Ragdoll {
public:
    /// The bodies start at `now`, moving as they did since `before`, one frame earlier.
    Ragdoll(const source::Collision& collision, std::span<const Transform> before, std::span<const Transform> now)
        : collision_(collision) {
        world_.setGravity({0.0F, 0.0F, -9.81F});
        world_.getSolverInfo().m_numIterations = 50;
        floor_.setFriction(1.0F);
        world_.addRigidBody(&floor_);
        for (std::size_t solid = 0; solid < collision.solids.size(); ++solid)
            add_body(solid, before[solid], now[solid]);
        for (const source::Joint& joint : collision.joints)
            add_joint(joint);
    }

    void step() {
        constexpr int substeps = 4;
        for (int substep = 0; substep < substeps; ++substep)
            world_.stepSimulation(frame_seconds / substeps, 0);
    }

    /// As in the game, a bone takes its body's rotation but stays on its joint, so that limbs never stretch.
    void pose(Instance& instance) const {
        std::vector<Transform> places;
        for (std::size_t solid = 0; solid < bodies_.size(); ++solid)
            places.push_back(from_bullet(bodies_[solid].getWorldTransform()) * inverse(centre_of(solid)));
        for (const source::Joint& joint : collision_.joints)
            places[joint.child].position = places[joint.parent] * joint.in_parent.position;
        for (std::size_t solid = 0; solid < places.size(); ++solid) {
            if (const int bone = collision_.solids[solid].bone; bone >= 0)
                instance.override_node(bone, places[solid], {.space = OverrideOptions::Space::world});
        }
    }

private:
    Transform centre_of(std::size_t solid) const { return {collision_.solids[solid].centre_of_mass}; }

    void add_body(std::size_t index, const Transform& before, const Transform& now) {
        const source::Solid& solid = collision_.solids[index];
        btCompoundShape& shape = shapes_.emplace_back();
        for (const source::Hull& hull : solid.hulls) {
            btConvexHullShape& piece = pieces_.emplace_back();
            piece.setMargin(0.002F);
            for (const glm::vec3& point : hull.points)
                piece.addPoint(to_bullet(point - solid.centre_of_mass));
            shape.addChildShape(btTransform::getIdentity(), &piece);
        }
        btVector3 inertia;
        shape.calculateLocalInertia(solid.mass, inertia);
        btRigidBody& body = bodies_.emplace_back(solid.mass, nullptr, &shape, inertia * solid.inertia_scale);
        body.setCenterOfMassTransform(to_bullet(now * centre_of(index)));
        body.setFriction(0.8F);
        // The file's damping is a rate of decay, and Bullet's is the share that is lost in a second.
        body.setDamping(1.0F - std::exp(-solid.damping), 1.0F - std::exp(-solid.rotation_damping));

        btVector3 velocity, spin;
        btTransformUtil::calculateVelocity(to_bullet(before * centre_of(index)), body.getWorldTransform(),
                                           frame_seconds, velocity, spin);
        body.setLinearVelocity(velocity);
        body.setAngularVelocity(spin);
        for (std::size_t other = 0; other < index; ++other) {
            if (collision_.collides(index, other)) continue;
            body.setIgnoreCollisionCheck(&bodies_[other], true);
            bodies_[other].setIgnoreCollisionCheck(&body, true);
        }
        world_.addRigidBody(&body);
    }

    void add_joint(const source::Joint& joint) {
        btGeneric6DofSpring2Constraint& link = joints_.emplace_back(
            bodies_[joint.parent], bodies_[joint.child], to_bullet(inverse(centre_of(joint.parent)) * joint.in_parent),
            to_bullet(inverse(centre_of(joint.child))), RO_XYZ);
        // Bullet's angles are the parent's, as the child sees it.
        const glm::vec3 lower = -glm::radians(joint.max), upper = -glm::radians(joint.min);
        link.setAngularLowerLimit({lower.x, lower.y, lower.z});
        link.setAngularUpperLimit({upper.x, upper.y, upper.z});
        world_.addConstraint(&link);
    }

    const source::Collision& collision_;
    btStaticPlaneShape plane_{{0.0F, 0.0F, 1.0F}, 0.0F};
    btRigidBody floor_{0.0F, nullptr, &plane_};
    std::deque<btConvexHullShape> pieces_;
    std::deque<btCompoundShape> shapes_;
    std::deque<btRigidBody> bodies_;
    std::deque<btGeneric6DofSpring2Constraint> joints_;

    // The world goes first, while all that it points to is still there.
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

/// Measures the instance's own pose, and not the bodies.
void report(const char* moment, const source::Collision& collision, std::span<const Transform> before,
            std::span<const Transform> now) {
    Bounds extent;
    float speed = 0.0F, strain = 0.0F;
    for (std::size_t solid = 0; solid < now.size(); ++solid) {
        speed = std::max(speed, glm::distance(before[solid].position, now[solid].position) / frame_seconds);
        for (const source::Hull& hull : collision.solids[solid].hulls) {
            for (const glm::vec3& point : hull.points)
                extent.add(now[solid] * point);
        }
    }
    for (const source::Joint& joint : collision.joints) {
        const Transform turn = inverse(now[joint.parent] * joint.in_parent) * now[joint.child];
        const glm::vec3 angles = glm::degrees(glm::eulerAngles(turn.orientation));
        strain = std::max(strain, glm::distance(angles, glm::max(joint.min, glm::min(angles, joint.max))));
    }
    std::printf("%s: from %.1f to %.1f in high, at %.1f in/s, joints %.1f degrees past their limits\n", moment,
                extent.min.z, extent.max.z, speed, strain);
}

int refuse(const Error& error) {
    std::fprintf(stderr, "%s\n", to_string(error).c_str());
    return 1;
}

int main(int argc, char** argv) {
    if (argc != 4 && argc != 6)
        return std::fputs("usage: embed_ragdoll GAME MODEL CLIP [PARAMETER VALUE]\n", stderr), 2;
    Resources files;
    if (const auto mounted = files.mount(argv[1]); !mounted) return refuse(mounted.error());
    const Library library{files, {.load_materials = false}};
    const Result<ModelRef> model = library.find(argv[2]);
    if (!model) return refuse(model.error());
    const auto* const studio = (*model)->as<source::Model>();
    const Result<const source::Collision*> found = studio != nullptr ? studio->collision() : nullptr;
    if (!found) return refuse(found.error());
    if (*found == nullptr || (*found)->joints.empty()) return refuse({ErrorCode::not_found, argv[2], "has no ragdoll"});
    const source::Collision& collision = **found;

    Instance instance{*model};
    source::Controls& controls = *instance.as<source::Controls>();
    Result<void> playing = instance.play(argv[3], {.transition = false});
    if (playing && argc == 6) playing = controls.set_parameter(argv[4], std::strtof(argv[5], nullptr));
    if (!playing) return refuse(playing.error());

    constexpr int running_frames = 45, falling_frames = 300;
    std::vector<Transform> before, now;
    for (int frame = 0; frame < running_frames; ++frame) {
        instance.update(frame_seconds);
        instance.set_transform(instance.transform() * controls.root_motion());
        before = std::exchange(now, places_of(collision, instance));
    }
    report("running", collision, before, now);

    // The bones that have no body keep the pose that they had.
    instance.set_paused(true);
    Ragdoll ragdoll{collision, before, now};
    for (int frame = 0; frame < falling_frames; ++frame) {
        ragdoll.step();
        ragdoll.pose(instance);
        instance.update(frame_seconds);
        before = std::exchange(now, places_of(collision, instance));
    }
    report("fallen", collision, before, now);
}
