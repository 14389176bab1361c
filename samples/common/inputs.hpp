// The files that a command reads, which its outputs must spare.
#pragma once

#include <mdlrt/loader/provider.hpp>

#include <mutex>
#include <set>

namespace mdlrt::samples {

/// Safe from any thread. Files are told apart by what they are, so links and other spellings of a path match.
class Inputs {
public:
    /// Takes a path, or a resource's origin. Anything else is harmless.
    void add(std::string_view origin);

    /// Whether `file` is an input, or an archive that holds one.
    [[nodiscard]] bool holds(const std::filesystem::path& file) const;
    /// The model or texture among the inputs that `file` belongs to, as a .mdx does to its .mdl.
    [[nodiscard]] std::optional<std::string> owner_of(const std::filesystem::path& file) const;

private:
    mutable std::mutex mutex_;
    std::set<std::string> origins_;
};

/// Adds each file that it opens to `inputs`. Borrows both arguments.
class RecordingProvider final : public ResourceProvider {
public:
    RecordingProvider(const ResourceProvider& files, Inputs& inputs) : files_(files), inputs_(inputs) {}

    [[nodiscard]] Result<ResourcePtr> open(std::string_view name) const override;
    [[nodiscard]] std::vector<std::string> places() const override { return files_.places(); }

private:
    const ResourceProvider& files_;
    Inputs& inputs_;
};

}  // namespace mdlrt::samples
