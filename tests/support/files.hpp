// Files for tests to load: in memory, or in a folder that cleans up after itself.
#pragma once

#include <mdlrt/loader/provider.hpp>

#include <atomic>
#include <map>

namespace mdlrt::test {

using Bytes = std::vector<std::byte>;

Bytes bytes_of(std::string_view text);

class MemoryFiles final : public ResourceProvider {
public:
    void add(std::string_view name, Bytes bytes);
    void add(std::string_view name, std::string_view text) { add(name, bytes_of(text)); }
    void remove(std::string_view name);
    /// To damage or inspect a file that was added.
    Bytes& operator[](std::string_view name);
    /// Calls of `open` so far, successful or not.
    int opens() const { return opens_; }

    Result<ResourcePtr> open(std::string_view name) const override;
    std::vector<std::string> places() const override { return {"memory"}; }

private:
    std::map<std::string, Bytes, std::less<>> files_;
    mutable std::atomic<int> opens_{0};
};

class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }
    /// Writes a file at a relative UTF-8 path, making its folders, and returns where it is.
    std::filesystem::path write(std::string_view name, std::span<const std::byte> bytes) const;
    std::filesystem::path write(std::string_view name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

}  // namespace mdlrt::test
