// GL's copies of geometry or of textures. They are known by id, never by address, since the arena reuses addresses.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>

namespace mdlrt::detail::render {

template <class Copy>
class Copies {
public:
    /// The copy of a `Geometry` or a `Texture`, which is empty the first time.
    template <class Source>
    Copy& of(const Source& source) {
        const auto [entry, fresh] = entries_.try_emplace(source.id);
        if (fresh) entry->second.source = source.weak_from_this();
        entry->second.drawn = true;
        return entry->second.copy;
    }

    /// Call it after each frame. Hands to `destroy` each copy whose source has been released.
    template <class Destroy>
    void sweep(Destroy destroy) {
        for (auto entry = entries_.begin(); entry != entries_.end();) {
            if (std::exchange(entry->second.drawn, false) || !entry->second.source.expired()) {
                ++entry;
                continue;
            }
            destroy(entry->second.copy);
            entry = entries_.erase(entry);
        }
    }

    template <class Destroy>
    void clear(Destroy destroy) {
        for (auto& entry : entries_)
            destroy(entry.second.copy);
        entries_.clear();
    }

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool contains(std::uint64_t id) const { return entries_.contains(id); }

private:
    struct Entry {
        Copy copy;
        std::weak_ptr<const void> source;
        bool drawn = false;  ///< In this frame. Keeps the copy of a source that no shared_ptr owns.
    };

    std::unordered_map<std::uint64_t, Entry> entries_;
};

}  // namespace mdlrt::detail::render
