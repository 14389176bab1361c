// Comparing names loosely: by wildcard, and by likeness.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mdlrt {

/// Whether all of `name` fits `pattern`, in which `*` is any run of bytes and `?` any one.
[[nodiscard]] bool matches_wildcard(std::string_view pattern, std::string_view name) noexcept;

/// Whether the last part of `name` is a `._NAME`, in which macOS keeps a file's attributes on foreign disks.
[[nodiscard]] inline bool is_apple_double(std::string_view name) noexcept {
    return name.substr(name.rfind('/') + 1).starts_with("._");
}

/// Keeps the few names, of those it is offered, that someone who typed `wanted` most likely meant.
class NearNames {
public:
    /// `wanted` is normalised.
    explicit NearNames(std::string wanted);

    void offer(std::string_view name);
    /// Nearest first.
    [[nodiscard]] std::vector<std::string> best() const;

private:
    std::string wanted_;
    std::set<std::pair<std::size_t, std::string>> ranked_;
};

}  // namespace mdlrt
