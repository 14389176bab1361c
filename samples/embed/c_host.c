// Plays a clip for a second through the C interface, prints its markers, and skins the last frame.
// Usage: embed_c_host FOLDER MODEL CLIP
#include <mdlrt/mdlrt.h>

#include <stdio.h>
#include <stdlib.h>

static void check(mdlrt_status status) {
    if (status == MDLRT_OK) return;
    fprintf(stderr, "%s\n", mdlrt_last_error());
    exit(1);
}

static void print_warning(void* stream, const mdlrt_warning* warning) {
    fprintf(stream, "warning: %.*s\n", (int)warning->message.size, warning->message.data);
}

static mdlrt_model* load(const char* folder, const char* name) {
    const mdlrt_files_options options = {.user = stderr, .warn = print_warning};
    mdlrt_files* files;
    mdlrt_library* library;
    mdlrt_model* model;
    check(mdlrt_files_create(&options, sizeof options, &files));
    check(mdlrt_files_mount(files, mdlrt_text_of(folder), NULL, 0, NULL));
    check(mdlrt_library_create(files, NULL, 0, &library));
    check(mdlrt_model_load(library, mdlrt_text_of(name), NULL, 0, &model));
    mdlrt_files_release(files);  // The model keeps what it needs.
    mdlrt_library_release(library);
    return model;
}

static void print_markers(mdlrt_instance* instance) {
    mdlrt_array events;
    check(mdlrt_instance_events(instance, &events));
    for (size_t index = 0; index < events.count; ++index) {
        const mdlrt_event* event = MDLRT_AT(mdlrt_event, events, index);
        if (event->kind == MDLRT_EVENT_MARKER)
            printf("%.*s at %.2f s\n", (int)event->name.size, event->name.data, event->time);
    }
}

static void draw(mdlrt_draw_list* list) {
    mdlrt_array items;
    check(mdlrt_draw_list_items(list, &items));
    long total = 0;
    float top = 0;
    for (size_t index = 0; index < items.count; ++index) {
        const size_t count = (size_t)MDLRT_AT(mdlrt_draw_item, items, index)->vertex_count;
        mdlrt_vertex* vertices = malloc(count * sizeof *vertices);
        check(mdlrt_draw_list_skin(list, (int32_t)index, vertices, count));
        for (size_t vertex = 0; vertex < count; ++vertex, ++total)
            if (vertices[vertex].position[2] > top) top = vertices[vertex].position[2];
        free(vertices);
    }
    printf("skinned %ld vertices, up to z = %.3f\n", total, top);
}

int main(int argc, char** argv) {
    if (argc != 4) return fputs("usage: embed_c_host FOLDER MODEL CLIP\n", stderr), 2;
    mdlrt_model* model = load(argv[1], argv[2]);

    int32_t clip;
    mdlrt_instance* instance;
    const mdlrt_play_options at_once = {.flags = MDLRT_PLAY_CUT};
    check(mdlrt_model_find(model, MDLRT_TABLE_CLIPS, mdlrt_text_of(argv[3]), &clip));
    check(mdlrt_instance_create(model, NULL, 0, &instance));
    check(mdlrt_instance_play(instance, clip, &at_once, sizeof at_once));

    const int frames_a_second = 30;
    for (int frame = 0; frame < frames_a_second; ++frame) {
        check(mdlrt_instance_update(instance, 1.0F / (float)frames_a_second, NULL, 0));
        print_markers(instance);
    }

    mdlrt_draw_list* list;
    const mdlrt_camera above = {.position = {0, 0, 5}};
    check(mdlrt_draw_list_create(&list));
    check(mdlrt_instance_collect(instance, &above, sizeof above, list));
    draw(list);

    mdlrt_model_release(model);
    mdlrt_instance_release(instance);
    mdlrt_draw_list_release(list);
    return 0;
}
