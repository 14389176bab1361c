#include "source/collision/physics.hpp"

#include "base/bytes.hpp"
#include "library/findings.hpp"
#include "source/collision/solids.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::source::runtime {

Physics::Physics(const detail::FileCache& cache, const detail::ModelPlace& model, const Header& header)
    : cache_(cache), header_(header), model_(model) {}

Result<ResourcePtr> Physics::open() const {
    if (model_.provider != nullptr) return model_.provider->open(model_.with(".phy"));
    return ModelFiles::at(path_from_utf8(model_.origin), cache_.provider()).and_then([](const ModelFiles& files) {
        return files.companion(".phy");
    });
}

Physics::Found Physics::read(const WarningHandler& listener) const {
    Found found = detail::guarded(model_.name, [&]() -> Found {
        Result<ResourcePtr> opened = open();
        if (detail::is_miss(opened)) return std::nullopt;
        const ResourcePtr file = detail::take(std::move(opened));
        const PhysicsImage image = detail::take(PhysicsImage::load(cache_.arena(), *file, cache_.options()));
        return describe_collision(image, header_.bones(), {listener, file->origin()});
    });
    if (!found) detail::warn_of_refusal(listener, detail::Rule::bad_phy, found.error());
    return found;
}

Result<const Collision*> Physics::get() const {
    return detail::guarded(model_.name, [&] {
        return found_.get([&] { return read(cache_.options().on_warning); })
            .map([](const std::optional<Collision>& collision) { return collision ? &*collision : nullptr; });
    });
}

void Physics::check(std::vector<Finding>& findings) const {
    std::ignore = read([&](const Warning& warning) { detail::add_finding(warning, findings); });
}

void Physics::list(std::vector<Dependency>& files) const {
    if (const Result<ResourcePtr> file = open())
        files.push_back({"collision", model_.with(".phy"), std::string{(*file)->origin()}});
}

std::size_t Physics::bytes() const noexcept {
    const Found* const found = found_.peek();
    if (found == nullptr || !found->has_value() || !found->value()) return 0;
    const Collision& collision = *found->value();
    std::size_t sum = detail::bytes_of(collision.solids, collision.joints);
    for (const Solid& solid : collision.solids) {
        sum += detail::bytes_of(solid.hulls);
        for (const Hull& hull : solid.hulls)
            sum += detail::bytes_of(hull.points, hull.corners);
    }
    return sum;
}

}  // namespace mdlrt::source::runtime
