#include <mdlrt/engine/model.hpp>

#include <mdlrt/loader/names.hpp>

namespace mdlrt {
namespace {

template <class Named>
std::optional<std::size_t> find_named(std::span<const Named> table, std::string_view name) {
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (same_name(table[index].name, name)) return index;
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::size_t> Model::find_node(std::string_view name) const noexcept {
    return find_named(nodes(), name);
}

std::optional<std::size_t> Model::find_clip(std::string_view name) const noexcept {
    return find_named(clips(), name);
}

const Model* ModelRef::variant(int level) const noexcept {
    return level >= 0 && level < std::ssize(levels_) ? levels_[level].get() : nullptr;
}

int ModelRef::lod_count() const noexcept {
    return std::max(levels_.front()->lod_count(), static_cast<int>(levels_.size()));
}

}  // namespace mdlrt
