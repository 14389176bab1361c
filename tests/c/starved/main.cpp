// A C++17 host whose heap runs out at each allocation of a call in turn. The call must return a status, and must work
// when it is made again with memory to spare. docs/c-api.md lists what is left out. Usage: test_c_starved FOLDER MODEL
// CLIP
#include <mdlrt/mdlrt.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

constexpr long plenty = -1;
long allocations_left = plenty;
long refusals = 0;

template <class Call>
void starve(const char* name, Call call) {
    for (long allowed = 0;; ++allowed) {
        allocations_left = allowed;
        const mdlrt_status status = call();
        allocations_left = plenty;
        if (status == MDLRT_OK) return;
        ++refusals;
        if (status != MDLRT_ERROR_OUT_OF_MEMORY) {
            std::fprintf(stderr, "%s, after %ld allocations: %s\n", name, allowed, mdlrt_last_error());
            std::exit(1);
        }
    }
}

// It mounts nothing, because in libstdc++ 12 a directory_iterator ends the program if it cannot allocate.
mdlrt_status open_file(void* folder, mdlrt_text name, void** file, std::uint64_t* size) {
    char path[FILENAME_MAX];
    std::snprintf(path, sizeof path, "%s/%.*s", static_cast<char*>(folder), static_cast<int>(name.size), name.data);
    std::FILE* const stream = std::fopen(path, "rb");
    if (stream == nullptr) return MDLRT_ERROR_NOT_FOUND;
    std::fseek(stream, 0, SEEK_END);
    *size = std::ftell(stream);
    *file = stream;
    return MDLRT_OK;
}

mdlrt_status read_file(void*, void* file, std::uint64_t offset, void* into, std::size_t size) {
    auto* const stream = static_cast<std::FILE*>(file);
    std::fseek(stream, static_cast<long>(offset), SEEK_SET);
    return std::fread(into, 1, size, stream) == size ? MDLRT_OK : MDLRT_ERROR_IO;
}

void close_file(void*, void* file) {
    std::fclose(static_cast<std::FILE*>(file));
}

#define STARVE(call) starve(#call, [&] { return call; })

}  // namespace

void* operator new(std::size_t size) {
    if (allocations_left == 0) throw std::bad_alloc{};
    if (allocations_left != plenty) --allocations_left;
    return std::malloc(size == 0 ? 1 : size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    mdlrt_files* files;
    mdlrt_library* library;
    mdlrt_model* model;
    mdlrt_instance *instance, *child;
    mdlrt_draw_list* list;
    mdlrt_model_info info;
    mdlrt_array array;
    mdlrt_bounds bounds;
    std::int32_t clip;
    const mdlrt_transform unmoved{{0, 0, 0}, 1, {0, 0, 0, 1}};
    const mdlrt_files_options callbacks{argv[1], nullptr, nullptr, open_file, read_file, close_file};

    STARVE(mdlrt_files_create(&callbacks, sizeof callbacks, &files));
    STARVE(mdlrt_library_create(files, nullptr, 0, &library));
    // The first load in a process builds the engine's table of formats, where it cannot yet report a failure.
    if (mdlrt_model_load(library, mdlrt_text_of(argv[2]), nullptr, 0, &model) != MDLRT_OK) return 1;
    mdlrt_model_release(model);
    STARVE(mdlrt_library_forget(library, {}));
    const mdlrt_load_options preload{{}, MDLRT_LOAD_PRELOAD, 0};
    STARVE(mdlrt_model_load(library, mdlrt_text_of(argv[2]), &preload, sizeof preload, &model));
    STARVE(mdlrt_model_describe(model, &info, sizeof info));
    STARVE(mdlrt_model_find(model, MDLRT_TABLE_CLIPS, mdlrt_text_of(argv[3]), &clip));
    STARVE(mdlrt_instance_create(model, nullptr, 0, &instance));
    STARVE(mdlrt_instance_create(model, nullptr, 0, &child));
    STARVE(mdlrt_draw_list_create(&list));
    STARVE(mdlrt_instance_play(instance, clip, nullptr, 0));
    if (mdlrt_instance_attach(instance, *MDLRT_AT(mdlrt_text, info.hooks, 0), child) != MDLRT_OK) return 1;
    STARVE(mdlrt_instance_play(child, clip, nullptr, 0));
    STARVE(mdlrt_instance_override(instance, 0, &unmoved, 1, 0));
    for (int frame = 0; frame < 3; ++frame) {
        STARVE(mdlrt_instance_update(instance, 0.3F, nullptr, 0));
        STARVE(mdlrt_instance_place(instance, &unmoved, 0));
        STARVE(mdlrt_instance_reach(instance, &bounds));
        STARVE(mdlrt_instance_events(instance, &array));
        STARVE(mdlrt_instance_pose(instance, &array));
        STARVE(mdlrt_instance_layers(instance, &array));
        STARVE(mdlrt_instance_set_layers(instance, &array));
        STARVE(mdlrt_instance_collect(instance, nullptr, 0, list));
        STARVE(mdlrt_draw_list_items(list, &array));
        STARVE(mdlrt_draw_list_order(list, &array));
    }
    STARVE(mdlrt_instance_save(instance, &array));
    STARVE(mdlrt_instance_restore(instance, array.data, array.count));
    STARVE(mdlrt_instance_detach(child));
    STARVE(mdlrt_instance_stop(instance, MDLRT_NONE, 0));
    STARVE(mdlrt_library_forget(library, {}));

    allocations_left = 0;
    mdlrt_files_release(files);
    mdlrt_library_release(library);
    mdlrt_model_release(model);
    mdlrt_instance_release(instance);
    mdlrt_instance_release(child);
    mdlrt_draw_list_release(list);
    allocations_left = plenty;
    std::printf("%ld calls ran out of memory\n", refusals);
    return refusals > 0 ? 0 : 1;
}
