#include "library/model_parts.hpp"

#include <mdlrt/internal/guarded.hpp>

namespace mdlrt {
namespace {

template <class Named>
std::optional<std::size_t> search_table(std::span<const Named> table, std::string_view name) noexcept {
    const auto found =
        std::find_if(table.begin(), table.end(), [&](const Named& each) { return same_name(each.name, name); });
    return found != table.end() ? std::optional<std::size_t>{found - table.begin()} : std::nullopt;
}

template <class Named>
std::optional<std::size_t> find_named(std::span<const Named> table, const detail::Lazy<detail::NameIndex>& index,
                                      std::string_view name) noexcept {
    // So few are searched as fast as a name is hashed.
    constexpr std::size_t most_unindexed = 16;
    if (table.size() <= most_unindexed) return search_table(table, name);

    const auto name_of = [&](std::size_t number) { return table[number].name; };
    const auto build = [&] {
        detail::NameIndex built;
        built.reserve(table.size());
        for (std::size_t number = 0; number < table.size(); ++number)
            built.add(table[number].name, number, name_of);
        return built;
    };
    try {
        return index.get(build).find(name, name_of);
    } catch (const std::bad_alloc&) {
        return search_table(table, name);
    }
}

}  // namespace

std::optional<std::size_t> Model::find_node(std::string_view name) const noexcept {
    return find_named(nodes(), name_indexes().nodes, name);
}

std::optional<std::size_t> Model::find_clip(std::string_view name) const noexcept {
    return find_named(clips(), name_indexes().clips, name);
}

const Model* ModelRef::variant(int level) const noexcept {
    return level >= 0 && level < std::ssize(levels_) ? levels_[level].get() : nullptr;
}

int ModelRef::lod_count() const noexcept {
    return std::max(levels_.front()->lod_count(), static_cast<int>(levels_.size()));
}

Result<void> ModelRef::preload(std::span<const std::string_view> clips) {
    return detail::guarded((*this)->name(), [&]() -> Result<void> {
        for (const std::string_view clip : clips) {
            for (const std::shared_ptr<const Model>& level : levels_) {
                // A variant that lacks the clip plays the base model's.
                if (level != levels_.front() && !(level && level->find_clip(clip))) continue;
                if (auto bound = level->bind(clip); !bound) return detail::pass_on(bound);
            }
        }

        const auto preloaded = std::make_shared<detail::Preloaded>();
        const auto preload_levels = [&](const ModelRef& handle) {
            for (const std::shared_ptr<const Model>& level : handle.levels_) {
                if (level) level->preload(*preloaded);
            }
        };
        preload_levels(*this);
        // Each of these may add more, so it is copied first.
        for (std::size_t next = 0; next < preloaded->models.size();)
            preload_levels(ModelRef{preloaded->models[next++]});
        preloaded_ = preloaded;
        return {};
    });
}

}  // namespace mdlrt
