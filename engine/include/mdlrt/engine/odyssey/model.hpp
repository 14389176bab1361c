/// What only an Odyssey model has; reached through `mdlrt::Model::as<odyssey::Model>()`.
/// Shared and read-only, so every call is safe from any thread. What it returns lives as long as the model.
#pragma once

#include <mdlrt/engine/model.hpp>
#include <mdlrt/engine/odyssey/walkmesh.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

namespace mdlrt::odyssey {

class MDLRT_API Model : public mdlrt::Model {
public:
    static constexpr Format own_format = Format::odyssey;

    /// The resident records.
    [[nodiscard]] virtual const Image& image() const noexcept = 0;
    /// The record of `nodes()[index]`, which must exist.
    [[nodiscard]] virtual const Node& node(std::size_t index) const noexcept = 0;
    /// The record of `clips()[index]`, which must exist. It may lie in a supermodel's image.
    [[nodiscard]] virtual const Animation& animation(std::size_t index) const noexcept = 0;
    /// Null if the model names none, or it could not be loaded.
    [[nodiscard]] virtual const Model* supermodel() const noexcept = 0;
    /// Reads the file on the first call, and remembers the outcome. Null if there is no such file. A damaged one is an
    /// error, and that first call also warns "bad-walkmesh".
    [[nodiscard]] virtual Result<const Walkmesh*> walkmesh(WalkmeshKind kind) const = 0;
};

}  // namespace mdlrt::odyssey
