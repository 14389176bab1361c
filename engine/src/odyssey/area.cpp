#include <mdlrt/engine/odyssey/area.hpp>

#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include "base/random.hpp"
#include "odyssey/area_budget.hpp"
#include "odyssey/collision/walkmesh_trace.hpp"

#include <fmt/format.h>
#include <glm/vector_relational.hpp>

#include <map>

namespace mdlrt::odyssey {
namespace {

/// A room may be a floor and nothing else, so its bounds reach this far above it for someone who stands there.
constexpr float headroom = 3.0F;
/// Lets a segment that ends on a flat room's only plane count as reaching it.
constexpr float margin = 0.01F;

bool overlaps(const Bounds& bounds, const glm::vec3& low, const glm::vec3& high) {
    return glm::all(glm::lessThanEqual(bounds.min - margin, high)) &&
           glm::all(glm::lessThanEqual(low, bounds.max + margin));
}

Result<ModelRef> find_room(const Library& library, const std::string& name) {
    Result<ModelRef> model = library.find(name, {.lod_variants = false});
    if (model && (*model)->format() != Format::odyssey)
        return fail(ErrorCode::unsupported, name, "not an Odyssey model");
    return model;
}

void start_room(Instance& room, const glm::vec3& position) {
    room.as<Controls>()->set_room(true);
    room.set_transform({position});
    for (const std::string_view clip : {"animloop1", "animloop2", "animloop3"}) {
        // A room whose clip is damaged just keeps still.
        if (room.model()->find_clip(clip))
            std::ignore = room.play(clip, {.loop = true, .transition = false, .overlay = true});
    }
    room.update(0);
}

}  // namespace

Result<Area> Area::load(const Library& library, const AreaLayout& layout, const AreaVisibility& visibility,
                        const AreaOptions& options) {
    return detail::guarded({}, [&]() -> Result<Area> {
        if (layout.rooms.size() > most_rooms) {
            throw Error{ErrorCode::limit_exceeded,
                        {},
                        fmt::format("{} rooms is past the limit of {}", layout.rooms.size(), most_rooms)};
        }
        Area area;
        std::vector<ModelRef> models;
        for (const AreaLayout::Placement& placement : layout.rooms) {
            area.room_of_row_.emplace_back();
            if (placement.model.empty()) continue;
            Result<ModelRef> model = find_room(library, placement.model);
            if (!model) {
                detail::warn(options.on_warning, detail::Rule::missing_room, placement.model,
                             "the room is left out: " + model.error().message);
                continue;
            }
            area.room_of_row_.back() = models.size();
            models.push_back(std::move(*model));
        }
        if (models.empty()) throw Error{ErrorCode::not_found, {}, "none of the layout's rooms could be loaded"};

        area.budget_ = std::make_shared<runtime::AreaBudget>(models, options.particles);
        detail::Random seeds{options.seed};
        for (std::size_t row = 0; row < layout.rooms.size(); ++row) {
            if (layout.rooms[row].model.empty()) continue;
            const std::uint64_t seed = seeds.next();  // Even for a missing room, so that the others keep theirs.
            if (const std::optional<std::size_t> room = area.room_of_row_[row]) {
                area.rooms_.push_back(area.budget_->make_room(models[*room], seed));
                start_room(area.rooms_.back(), layout.rooms[row].position);
            }
        }
        area.link(visibility);
        area.survey();
        area.update(0);  // Now that all the lights are known.
        return area;
    });
}

void Area::link(const AreaVisibility& visibility) {
    const std::size_t count = rooms_.size();
    sight_.assign(count * count, visibility.rooms.empty());

    // A model may be placed twice. Links are made between the first rooms of each name, and then copied to the rest.
    std::map<std::string, std::size_t> first_named;
    std::vector<std::size_t> first(count);
    for (std::size_t room = 0; room < count; ++room) {
        first[room] = first_named.emplace(fold_case(rooms_[room].model()->name()), room).first->second;
        sight_[room * count + room] = true;
    }
    for (const AreaVisibility::Room& row : visibility.rooms) {
        const auto from = first_named.find(fold_case(row.name));
        for (const std::string& name : row.sees) {
            const auto to = first_named.find(fold_case(name));
            if (from == first_named.end() || to == first_named.end()) continue;
            sight_[from->second * count + to->second] = true;
            sight_[to->second * count + from->second] = true;
        }
    }
    for (std::size_t at = 0; at < sight_.size(); ++at)
        sight_[at] = sight_[first[at / count] * count + first[at % count]];
}

void Area::survey() {
    room_bounds_.clear();
    lights_.clear();
    for (const Instance& room : rooms_) {
        room_bounds_.push_back(room.bounds());
        lights_.insert(lights_.end(), room.lights().begin(), room.lights().end());
    }
}

void Area::update(float seconds, const Environment& environment) {
    // Rooms light one another with the last frame's lights, so that each is posed only once.
    candidates_.assign(environment.lights.begin(), environment.lights.end());
    candidates_.insert(candidates_.end(), lights_.begin(), lights_.end());
    Environment shared{candidates_, environment.wind};
    if (environment.trace) {
        shared.trace = std::cref(environment.trace);
    } else {
        shared.trace = [this](const Segment& segment) {
            const std::optional<AreaHit> found = intersect(segment);
            return found ? std::optional{found->hit} : std::nullopt;
        };
    }
    for (Instance& room : rooms_)
        room.update(seconds, shared);
    if (budget_) budget_->look_for_excess();
    survey();
}

std::size_t Area::collect(const Camera& camera, DrawList& list) {
    const std::optional<std::size_t> here = room_at(camera.position);
    std::size_t drawn = 0;
    for (std::size_t room = 0; room < rooms_.size(); ++room) {
        if (here && !sees(*here, room)) continue;
        Bounds extent = room_bounds_[room];
        for (const Light& light : rooms_[room].lights())
            extent.add(light.position);  // For its flare.
        if (!camera.sees(extent)) continue;
        rooms_[room].collect(camera, list);
        ++drawn;
    }
    return drawn;
}

std::optional<std::size_t> Area::room_at(const glm::vec3& point) const noexcept {
    std::optional<std::size_t> nearest;
    float highest_floor = std::numeric_limits<float>::lowest();
    for (std::size_t room = 0; room < rooms_.size(); ++room) {
        const Bounds& bounds = room_bounds_[room];
        if (!overlaps(bounds, point - glm::vec3{0, 0, headroom}, point)) continue;
        const std::optional<Hit> floor = rooms_[room].intersect({point, {point.x, point.y, bounds.min.z - 1}});
        if (!floor || floor->point.z <= highest_floor) continue;
        highest_floor = floor->point.z;
        nearest = room;
    }
    return nearest;
}

bool Area::sees(std::size_t from_room, std::size_t room) const noexcept {
    return from_room < rooms_.size() && room < rooms_.size() && sight_[from_room * rooms_.size() + room];
}

Bounds Area::bounds() const noexcept {
    Bounds all;
    for (const Bounds& room : room_bounds_)
        all.add(room);
    return all;
}

std::optional<AreaHit> Area::intersect(const Segment& segment, std::uint32_t surfaces) const noexcept {
    const glm::vec3 low = glm::min(segment.start, segment.end);
    const glm::vec3 high = glm::max(segment.start, segment.end);
    std::optional<AreaHit> nearest;
    for (std::size_t room = 0; room < rooms_.size(); ++room) {
        if (!overlaps(room_bounds_[room], low, high)) continue;
        const std::optional<Hit> hit = rooms_[room].intersect(segment, surfaces);
        if (hit && (!nearest || hit->fraction < nearest->hit.fraction)) nearest = AreaHit{room, *hit};
    }
    return nearest;
}

const Walkmesh* Area::walkmesh(std::size_t room) const {
    if (room >= rooms_.size()) return nullptr;
    return rooms_[room].model()->as<Model>()->walkmesh(WalkmeshKind::room).value_or(nullptr);
}

std::optional<std::size_t> Area::room_of_row(int row) const noexcept {
    return row >= 0 && row < std::ssize(room_of_row_) ? room_of_row_[row] : std::nullopt;
}

std::optional<AreaHit> Area::trace(const Segment& segment, std::uint32_t surfaces) const {
    std::optional<AreaHit> nearest;
    for (std::size_t room = 0; room < rooms_.size(); ++room) {
        const Walkmesh* const mesh = walkmesh(room);
        const std::optional<Hit> hit = mesh != nullptr ? odyssey::intersect(*mesh, segment, surfaces) : std::nullopt;
        if (hit && (!nearest || hit->fraction < nearest->hit.fraction)) nearest = AreaHit{room, *hit};
    }
    return nearest;
}

std::optional<AreaHit> Area::ground(const glm::vec3& point) const {
    std::optional<AreaHit> highest;
    for (std::size_t room = 0; room < rooms_.size(); ++room) {
        const Walkmesh* const mesh = walkmesh(room);
        const std::optional<Hit> hit = mesh != nullptr ? runtime::ground_under(*mesh, point) : std::nullopt;
        if (hit && (!highest || hit->point.z > highest->hit.point.z)) highest = AreaHit{room, *hit};
    }
    return highest;
}

bool Area::line_of_sight(const Segment& segment, std::uint32_t surfaces) const {
    return !trace(segment, surfaces) && !trace({segment.end, segment.start}, surfaces);
}

}  // namespace mdlrt::odyssey
