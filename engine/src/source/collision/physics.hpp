// The .phy of one model. It is looked for once, when it is first asked for.
#pragma once

#include "base/lazy.hpp"
#include "library/file_cache.hpp"
#include "library/model_place.hpp"

#include <mdlrt/engine/source/collision.hpp>
#include <mdlrt/loader/source/layout.hpp>

namespace mdlrt::source::runtime {

class Physics {
public:
    /// Borrows `cache`, `header` and what `model` refers to.
    Physics(const detail::FileCache& cache, const detail::ModelPlace& model, const Header& header);

    /// As `Model::collision`.
    Result<const Collision*> get() const;
    /// Reads the file afresh.
    void check(std::vector<Finding>& findings) const;
    /// Appends the file, if it is there.
    void list(std::vector<Dependency>& files) const;
    std::size_t bytes() const noexcept;

private:
    using Found = Result<std::optional<Collision>>;

    Result<ResourcePtr> open() const;
    Found read(const WarningHandler& listener) const;

    const detail::FileCache& cache_;
    const Header& header_;
    detail::ModelPlace model_;
    detail::Lazy<Found> found_;
};

}  // namespace mdlrt::source::runtime
