// The walkmesh files of one model. Each is looked for once, when it is first asked for.
#pragma once

#include "base/lazy.hpp"
#include "library/file_cache.hpp"
#include "library/model_place.hpp"

#include <mdlrt/engine/odyssey/walkmesh.hpp>

namespace mdlrt::odyssey::runtime {

class Walkmeshes {
public:
    /// Borrows `cache` and what `model` refers to.
    Walkmeshes(const detail::FileCache& cache, const detail::ModelPlace& model);

    /// As `Model::walkmesh`.
    Result<const Walkmesh*> get(WalkmeshKind kind) const;
    /// Reads every file afresh.
    void check(std::vector<Finding>& findings) const;
    /// Appends the files that are there.
    void list(std::vector<Dependency>& files) const;
    std::size_t bytes() const noexcept;

private:
    using Found = Result<std::optional<Walkmesh>>;
    /// For each `WalkmeshKind`.
    static constexpr std::string_view endings[] = {".wok", ".pwk", "0.dwk", "1.dwk", "2.dwk"};

    Result<ResourcePtr> open(std::string_view ending) const;
    Found read(std::string_view ending, const WarningHandler& listener) const;

    const detail::FileCache& cache_;
    detail::ModelPlace model_;
    detail::Lazy<Found> found_[std::size(endings)];
};

}  // namespace mdlrt::odyssey::runtime
