// Files and libraries.
#include "handles.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::c {
namespace {

/// Borrows the callbacks: every file is closed before the last handle lets go of them.
class HostFile final : public Resource {
public:
    HostFile(const mdlrt_files_options& host, std::string_view name) : host_(host), name_(name) {}
    HostFile(const HostFile&) = delete;
    HostFile& operator=(const HostFile&) = delete;
    ~HostFile() override {
        if (open_ && host_.close != nullptr) call_host([&] { host_.close(host_.user, file_); });
    }

    mdlrt_status open() noexcept {
        mdlrt_status status = MDLRT_ERROR_IO;
        call_host([&] { status = host_.open(host_.user, text_of(name_), &file_, &size_); });
        open_ = status == MDLRT_OK;
        return status;
    }

    [[nodiscard]] std::uint64_t size() const noexcept override { return size_; }
    [[nodiscard]] std::string_view origin() const noexcept override { return name_; }

    [[nodiscard]] Result<void> read(std::uint64_t offset, std::span<std::byte> into) const override {
        if (offset > size_ || into.size() > size_ - offset)
            return fail(ErrorCode::truncated, name_, "the file ends too soon");
        if (into.empty()) return {};
        mdlrt_status status = MDLRT_ERROR_IO;
        call_host([&] { status = host_.read(host_.user, file_, offset, into.data(), into.size()); });
        if (status != MDLRT_OK) return fail(ErrorCode::io, name_, "the host could not read it");
        return {};
    }

private:
    const mdlrt_files_options& host_;
    std::string name_;
    void* file_ = nullptr;
    std::uint64_t size_ = 0;
    bool open_ = false;
};

}  // namespace

Files::~Files() {
    if (host_.release != nullptr) call_host([&] { host_.release(host_.user); });
}

Result<ResourcePtr> Files::open(std::string_view name) const {
    if (host_.open != nullptr) {
        auto file = std::make_unique<HostFile>(host_, name);
        const mdlrt_status status = file->open();
        if (status == MDLRT_OK) return ResourcePtr{std::move(file)};
        if (status != MDLRT_ERROR_NOT_FOUND)
            return fail(ErrorCode::io, std::string{name}, "the host could not open it");
    }
    return mounts.open(name);
}

std::vector<std::string> Files::places() const {
    std::vector<std::string> all = mounts.places();
    if (host_.open != nullptr) all.insert(all.begin(), "the host's files");
    return all;
}

WarningHandler Files::warning_handler() const {
    if (host_.warn == nullptr) return {};
    return [this](const Warning& warning) {
        const mdlrt_warning heard{text_of(warning.rule), text_of(warning.file), text_of(warning.message),
                                  text_of(warning.node)};
        call_host([&] { host_.warn(host_.user, &heard); });
    };
}

}  // namespace mdlrt::c

using namespace mdlrt;
using namespace mdlrt::c;

mdlrt_status mdlrt_files_create(const mdlrt_files_options* options, size_t size, mdlrt_files** files) {
    return call([&] {
        mdlrt_files*& result = new_handle(files, "files");
        const mdlrt_files_options host = read_struct(options, size, "options");
        if (host.open != nullptr && host.read == nullptr) throw Refusal{"read", "is NULL"};
        auto handle = std::make_unique<mdlrt_files>();
        handle->shared = std::make_shared<Files>(host);  // Last, because from here the host's `release` is due.
        result = handle.release();
    });
}

void mdlrt_files_release(mdlrt_files* files) {
    delete files;
}

mdlrt_status mdlrt_files_mount(mdlrt_files* files, mdlrt_text path, const mdlrt_mount_options* options, size_t size,
                               uint64_t* mount) {
    return call([&] {
        Files& self = *need(files, "files").shared;
        const mdlrt_mount_options given = read_struct(options, size, "options");
        const MountOptions how{.module = std::string{view_of(given.module, "module")},
                               .on_warning = self.warning_handler(),
                               .loose_only = Flags{given.flags, MDLRT_MOUNT_LOOSE_ONLY}.has(MDLRT_MOUNT_LOOSE_ONLY)};
        const MountId id = take(self.mounts.mount(path_from_utf8(view_of(path, "path")), how));
        if (mount != nullptr) *mount = static_cast<std::uint64_t>(id);
    });
}

mdlrt_status mdlrt_files_unmount(mdlrt_files* files, uint64_t mount) {
    return call([&] { require(need(files, "files").shared->mounts.unmount(MountId{mount}), "mount"); });
}

mdlrt_status mdlrt_files_refresh(mdlrt_files* files) {
    return call([&] { need(files, "files").shared->mounts.refresh(); });
}

mdlrt_status mdlrt_library_create(mdlrt_files* files, const mdlrt_library_options* options, size_t size,
                                  mdlrt_library** library) {
    return call([&] {
        mdlrt_library*& result = new_handle(library, "library");
        const std::shared_ptr<Files>& from = need(files, "files").shared;
        const mdlrt_library_options given = read_struct(options, size, "options");
        constexpr std::size_t largest_arena = std::size_t{2} << 30;
        require(given.arena_bytes <= largest_arena, "arena_bytes");
        require(given.root_lod >= 0, "root_lod");

        LibraryOptions how;
        how.arena.capacity = or_default(given.arena_bytes, how.arena.capacity);
        how.load.limits.file_bytes = or_default(given.file_bytes, how.load.limits.file_bytes);
        how.load.root_lod = given.root_lod;
        how.load.on_warning = from->warning_handler();
        how.load_materials = !Flags{given.flags, MDLRT_LIBRARY_NO_MATERIALS}.has(MDLRT_LIBRARY_NO_MATERIALS);
        auto shared = std::make_shared<SharedLibrary>(from, std::move(how));
        if (shared->library.arena() == nullptr)
            throw Refusal{"the arena", "cannot be reserved", MDLRT_ERROR_OUT_OF_MEMORY};
        result = new mdlrt_library{std::move(shared)};
    });
}

void mdlrt_library_release(mdlrt_library* library) {
    delete library;
}

mdlrt_status mdlrt_library_memory(const mdlrt_library* library, mdlrt_memory* memory, size_t size) {
    return call([&] {
        const LibraryMemory use = need(library, "library").shared->library.memory_use();
        write_struct(memory, size, {use.arena, use.tables, use.textures}, "memory");
    });
}

mdlrt_status mdlrt_library_forget(mdlrt_library* library, mdlrt_text name) {
    return call([&] {
        Library& self = need(library, "library").shared->library;
        if (name.size == 0)
            self.forget_all();
        else
            self.forget(view_of(name, "name"));
    });
}
