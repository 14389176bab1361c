#include "c/host.hpp"

namespace mdlrt::test {
namespace {

HostFiles& host_of(void* user) {
    return *static_cast<HostFiles*>(user);
}

/// Not a `std::exception`, which the engine would catch by itself.
struct HostException {};

mdlrt_status open_for_host(void* user, mdlrt_text name, void** file, std::uint64_t* size) {
    HostFiles& host = host_of(user);
    if (host.fault == HostFiles::Fault::open_throws) throw HostException{};
    if (host.fault == HostFiles::Fault::open_fails) return MDLRT_ERROR_UNSUPPORTED;
    Result<ResourcePtr> found = host.provider.open(string_of(name));
    if (!found) return MDLRT_ERROR_NOT_FOUND;
    *size = (*found)->size();
    *file = new ResourcePtr{std::move(*found)};
    ++host.open_files;
    return MDLRT_OK;
}

mdlrt_status read_for_host(void* user, void* file, std::uint64_t offset, void* into, std::size_t size) {
    if (host_of(user).fault == HostFiles::Fault::read_throws) throw HostException{};
    if (host_of(user).fault == HostFiles::Fault::read_fails) return MDLRT_ERROR_IO;
    must((*static_cast<ResourcePtr*>(file))->read(offset, {static_cast<std::byte*>(into), size}));
    return MDLRT_OK;
}

}  // namespace

mdlrt_files_options HostFiles::callbacks() {
    return {.user = this,
            .release = [](void* user) { ++host_of(user).releases; },
            .warn = [](void* user,
                       const mdlrt_warning* warning) { host_of(user).warnings.push_back(string_of(warning->rule)); },
            .open = open_for_host,
            .read = read_for_host,
            .close =
                [](void* user, void* file) {
                    delete static_cast<ResourcePtr*>(file);
                    --host_of(user).open_files;
                }};
}

Host::Host(const Scene& scene) : HostFiles(scene.files) {
    const mdlrt_files_options options = callbacks();
    ok(mdlrt_files_create(&options, sizeof options, &files));
    const mdlrt_library_options small{.arena_bytes = std::size_t{16} << 20};
    ok(mdlrt_library_create(files, &small, sizeof small, &library));
    ok(mdlrt_draw_list_create(&list));
    if (scene.under_test.empty()) return;
    instance = create(scene.under_test);
    model = models_.back();
}

Host::~Host() {
    std::for_each(instances_.begin(), instances_.end(), mdlrt_instance_release);
    std::for_each(models_.begin(), models_.end(), mdlrt_model_release);
    mdlrt_draw_list_release(list);
    mdlrt_library_release(library);
    mdlrt_files_release(files);
}

mdlrt_model* Host::load(std::string_view name) {
    ok(mdlrt_model_load(library, text(name), nullptr, 0, &models_.emplace_back()));
    return models_.back();
}

mdlrt_instance* Host::create(std::string_view name) {
    ok(mdlrt_instance_create(load(name), nullptr, 0, &instances_.emplace_back()));
    return instances_.back();
}

std::int32_t find(const mdlrt_model* model, std::int32_t table, std::string_view name) {
    std::int32_t index = MDLRT_NONE;
    ok(mdlrt_model_find(model, table, text(name), &index));
    return index;
}

}  // namespace mdlrt::test
