// mdlrt for C99, and for every language that can call C: load, animate and draw Odyssey (KotOR) and Source models.
// Link with `pkg-config --libs mdlrt`, or with the CMake target mdlrt::c. This header is the manual.
//
//     mdlrt_files_create(NULL, 0, &files);
//     mdlrt_files_mount(files, mdlrt_text_of("games/swkotor"), NULL, 0, NULL);
//     mdlrt_library_create(files, NULL, 0, &library);
//     mdlrt_model_load(library, mdlrt_text_of("n_darthrevan"), NULL, 0, &model);
//     mdlrt_model_find(model, MDLRT_TABLE_CLIPS, mdlrt_text_of("walk"), &walk);
//     mdlrt_instance_create(model, NULL, 0, &revan);
//     mdlrt_instance_play(revan, walk, NULL, 0);
//     mdlrt_draw_list_create(&list);
//
//     mdlrt_instance_update(revan, seconds, NULL, 0);  // Each frame. Once warm, none of this allocates.
//     mdlrt_draw_list_clear(list);
//     mdlrt_instance_collect(revan, &camera, sizeof camera, list);
//     mdlrt_draw_list_items(list, &items);
//
// Errors. A call returns MDLRT_OK, or else a code, and `mdlrt_last_error` then says why. Results come through its last
// arguments. A call that fails sets a handle that it was to make to NULL, and writes no other result. A pointer may be
// NULL only where that is said; any other NULL, and any number out of range, is MDLRT_ERROR_INVALID_ARGUMENT. Nothing
// here throws, prints or exits.
//
// Handles. Give each to its `_release` call once, in any order and on any thread: a handle keeps alive all that it
// needs. Releasing NULL does nothing. Files, libraries and models may be used from several threads at once. One
// thread at a time may use a draw list, an area, or an instance together with all that is attached to it.
//
// Structs that grow. Later releases add fields at the end of most structs, so a pointer to one is followed by `size`,
// which is its `sizeof`. A field beyond the caller's struct is read as 0, and is not written. A field beyond the
// library's is written as 0, and must be 0 if it is read (or the error is MDLRT_ERROR_UNSUPPORTED). In options 0 is
// always the default, and NULL stands for all the defaults. The structs that are marked "fixed" never grow.
//
// Arrays and text. The library borrows what it is given only for the call. What it gives is its own, and each call
// says for how long. Step through an array by its stride, as MDLRT_AT does, because its elements may grow.
//
// Numbers. Nodes, clips and the like are known by their index, and `mdlrt_model_find` turns a name into one. Times are
// seconds. Space is right-handed with +Z up, in metres for Odyssey and in inches for Source.
//
// Callbacks. Each gets the `user` pointer that was given beside it, and is called on the thread whose call needs it. It
// must not use the files, library or instance that called it. An exception that leaves one counts as its failure.
//
// Stability. A program that was built against one release runs with every later one, without being rebuilt. The
// exceptions are the calls marked MDLRT_EXPERIMENTAL and the structs that only they use, which may still change.
#ifndef MDLRT_MDLRT_H
#define MDLRT_MDLRT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(MDLRT_BUILDING_C)
#define MDLRT_STABLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MDLRT_STABLE __attribute__((visibility("default")))
#else
#define MDLRT_STABLE
#endif
#define MDLRT_EXPERIMENTAL MDLRT_STABLE

#ifdef __cplusplus
extern "C" {
#endif

// Versions and errors -------------------------------------------------------------------------------------------------

/// The release of this header, as 10000 * major + 100 * minor + patch.
#define MDLRT_C_VERSION 200
/// The release of the library, in the same form.
MDLRT_STABLE int32_t mdlrt_version(void);

typedef int32_t mdlrt_status;
enum {
    MDLRT_OK = 0,
    MDLRT_ERROR_NOT_FOUND = 1,         ///< No such file or name.
    MDLRT_ERROR_IO = 2,                ///< The system, or a callback, could not read a file.
    MDLRT_ERROR_UNSUPPORTED = 3,       ///< Another format or version, or what only a later release has.
    MDLRT_ERROR_DAMAGED = 4,           ///< A file, or saved state, holds what cannot be. The message says where.
    MDLRT_ERROR_MISMATCH = 5,          ///< Things that belong together disagree, as by checksum.
    MDLRT_ERROR_LIMIT_EXCEEDED = 6,    ///< The message names the limit.
    MDLRT_ERROR_OUT_OF_MEMORY = 7,     ///< The heap or the library's arena is full.
    MDLRT_ERROR_INVALID_ARGUMENT = 8,  ///< The caller's mistake.
};

/// Why the last call that failed on this thread did: one line of UTF-8 that ends in a NUL and is safe for a terminal.
/// It is empty before the first failure, and valid until the next.
MDLRT_STABLE const char* mdlrt_last_error(void);

// Plain values, all fixed ---------------------------------------------------------------------------------------------

/// In place of an index.
enum { MDLRT_NONE = -1 };

/// Need not end in a NUL. A path is UTF-8; a name is the bytes that a file has, and is compared without ASCII case.
typedef struct mdlrt_text {
    const char* data;  ///< May be NULL if `size` is 0.
    size_t size;
} mdlrt_text;

static inline mdlrt_text mdlrt_text_of(const char* string) {
    const mdlrt_text text = {string, string ? strlen(string) : 0};
    return text;
}

/// Element `i` begins `i * stride` bytes after `data`. In an array of structs that the host gives, the stride serves
/// as their `size`.
typedef struct mdlrt_array {
    const void* data;  ///< May be NULL if `count` is 0.
    size_t count;
    size_t stride;
} mdlrt_array;

/// A pointer to one element: `MDLRT_AT(mdlrt_node, info.nodes, 3)->parent`.
#ifdef __cplusplus
#define MDLRT_AT(type, array, index)                                                                                   \
    (reinterpret_cast<const type*>(static_cast<const char*>((array).data) + (index) * (array).stride))
#else
#define MDLRT_AT(type, array, index) ((const type*)((const char*)(array).data + (index) * (array).stride))
#endif

/// Scales, then rotates, then moves. One that the host gives must be finite, with a scale that is not negative
/// and an orientation that is not all 0.
typedef struct mdlrt_transform {
    float position[3];
    float scale;
    float orientation[4];  ///< A unit quaternion: x, y, z, w.
} mdlrt_transform;

/// An affine matrix, as three rows of (x, y, z, translation).
typedef struct mdlrt_matrix {
    float rows[3][4];
} mdlrt_matrix;

/// An axis-aligned box. It is empty if `min[0] > max[0]`.
typedef struct mdlrt_bounds {
    float min[3], max[3];
} mdlrt_bounds;

typedef struct mdlrt_segment {
    float start[3], end[3];
} mdlrt_segment;

/// Where a segment first meets something. To meet nothing is not an error.
typedef struct mdlrt_hit {
    int32_t found;   ///< 1, or 0 if it met nothing, and then the rest means nothing.
    float fraction;  ///< Of the way from the segment's start to its end.
    float point[3], normal[3];
    int32_t node;     ///< The mesh's node, or the bone of the hitbox or solid; or MDLRT_NONE.
    int32_t element;  ///< The face, hitbox or solid.
    int32_t surface;  ///< The face's material, or the hitbox's group.
    int32_t room;     ///< In an area; otherwise MDLRT_NONE.
} mdlrt_hit;

/// A mask has a bit for each `mdlrt_hit.surface` that counts.
#define MDLRT_ALL_SURFACES 0xFFFFFFFFU

// Files ---------------------------------------------------------------------------------------------------------------

/// Where files come from: the host's callbacks, if it gives any, and then each mount in order.
typedef struct mdlrt_files mdlrt_files;

/// Something that loads or plays, but perhaps not as its author meant. It is valid during the callback, and may grow.
typedef struct mdlrt_warning {
    mdlrt_text rule;  ///< A stable name, such as "missing-texture".
    mdlrt_text file;
    mdlrt_text message;
    mdlrt_text node;  ///< The node or clip concerned, if any.
} mdlrt_warning;

/// Each callback may be NULL, but `open` needs `read`. They must be safe from every thread that uses these files.
typedef struct mdlrt_files_options {
    void* user;
    /// The last callback: comes when these files and all that was made from them have been released. If
    /// `mdlrt_files_create` fails, it never comes.
    void (*release)(void* user);
    /// Hears of every oddity: in mounting, and in every library, model and instance that is made from these files.
    void (*warn)(void* user, const mdlrt_warning* warning);
    /// Opens a name such as "materials/models/alyx/eye.vmt", which is in lower case and has forward slashes. Sets
    /// `file` to anything that the next two will know it by, and `size` to its length. MDLRT_ERROR_NOT_FOUND passes the
    /// search on to the mounts. Any other failure, here or in `read`, becomes MDLRT_ERROR_IO.
    mdlrt_status (*open)(void* user, mdlrt_text name, void** file, uint64_t* size);
    /// Fills all of `into`. The bytes that it is asked for always lie within the file.
    mdlrt_status (*read)(void* user, void* file, uint64_t offset, void* into, size_t size);
    /// Comes once for each `open` that succeeded.
    void (*close)(void* user, void* file);
} mdlrt_files_options;

enum {
    MDLRT_MOUNT_LOOSE_ONLY = 1,  ///< Takes a folder as loose files even if it holds a game.
};

typedef struct mdlrt_mount_options {
    mdlrt_text module;  ///< KotOR: the module to mount with a game, such as "danm13".
    uint32_t flags;     ///< MDLRT_MOUNT_...
    uint32_t reserved;  ///< Here and elsewhere, 0.
} mdlrt_mount_options;

MDLRT_STABLE mdlrt_status mdlrt_files_create(const mdlrt_files_options* options, size_t size, mdlrt_files** files);
MDLRT_STABLE void mdlrt_files_release(mdlrt_files* files);

/// Adds a game's install, a folder or an archive. `mount` gets a number for the next call, and may be NULL.
MDLRT_STABLE mdlrt_status mdlrt_files_mount(mdlrt_files* files, mdlrt_text path, const mdlrt_mount_options* options,
                                            size_t size, uint64_t* mount);
MDLRT_STABLE mdlrt_status mdlrt_files_unmount(mdlrt_files* files, uint64_t mount);
/// Makes the mounted folders notice files that have been added or removed.
MDLRT_STABLE mdlrt_status mdlrt_files_refresh(mdlrt_files* files);

// Libraries -----------------------------------------------------------------------------------------------------------

/// Keeps models, materials and textures by name, so that each is loaded once for as long as anything uses it.
typedef struct mdlrt_library mdlrt_library;

enum {
    MDLRT_LIBRARY_NO_MATERIALS = 1,  ///< As for a server: reads no material or texture, and draws meshes plain.
};

typedef struct mdlrt_library_options {
    size_t arena_bytes;  ///< Address space to reserve for models, up to 2 GiB. By default 1 GiB, or 256 MiB in 32 bits.
    size_t file_bytes;   ///< The longest model or texture to accept. By default 256 MiB.
    uint32_t flags;      ///< MDLRT_LIBRARY_...
    int32_t root_lod;    ///< Source: the finest level of detail whose vertices are kept.
} mdlrt_library_options;

MDLRT_STABLE mdlrt_status mdlrt_library_create(mdlrt_files* files, const mdlrt_library_options* options, size_t size,
                                               mdlrt_library** library);
MDLRT_STABLE void mdlrt_library_release(mdlrt_library* library);

/// Makes the next search for that name, or for every name if it is empty, read afresh. Handles keep what they have.
/// A library also remembers what it did not find, so call this after a new mount.
MDLRT_STABLE mdlrt_status mdlrt_library_forget(mdlrt_library* library, mdlrt_text name);

/// In bytes. Each thing counts once, however many models share it. Instances' own memory is not counted.
typedef struct mdlrt_memory {
    uint64_t arena;     ///< The models' files.
    uint64_t tables;    ///< What has been built from them.
    uint64_t textures;  ///< Pixels, but for those of the host's own textures.
} mdlrt_memory;

MDLRT_STABLE mdlrt_status mdlrt_library_memory(const mdlrt_library* library, mdlrt_memory* memory, size_t size);

// Models --------------------------------------------------------------------------------------------------------------

/// A model of either format, with its supermodels or includes. It never changes, and instances share it.
typedef struct mdlrt_model mdlrt_model;

enum {
    MDLRT_LOAD_PATH = 1,             ///< The name is a path on disk. What the model refers to is still found by name.
    MDLRT_LOAD_NO_LOD_VARIANTS = 2,  ///< Odyssey: does not look for NAME_x and NAME_z.
    /// For a worker thread: reads and builds now what the first instance would. The next also binds every clip, and
    /// fails if one is damaged or missing.
    MDLRT_LOAD_PRELOAD = 4,
    MDLRT_LOAD_PRELOAD_CLIPS = 8,
};

typedef struct mdlrt_load_options {
    mdlrt_text supermodel;  ///< Odyssey: takes the place of the model's own; "NULL" is none.
    uint32_t flags;         ///< MDLRT_LOAD_...
    uint32_t reserved;
} mdlrt_load_options;

/// An Odyssey node or a Source bone.
typedef struct mdlrt_node {
    mdlrt_text name;
    int32_t parent;  ///< Lower than the node's own index, or MDLRT_NONE.
    uint32_t reserved;
} mdlrt_node;

/// An Odyssey animation or a Source sequence.
typedef struct mdlrt_clip {
    mdlrt_text name;
    mdlrt_text owner;  ///< The model, supermodel or include that holds it.
    float duration;    ///< For a blend, at the initial parameters.
    int32_t loops;     ///< 1 if it loops unless it is told otherwise, or 0.
} mdlrt_clip;

/// A pose parameter, flex controller or body group, with the range of its values.
typedef struct mdlrt_control {
    mdlrt_text name;
    float min, max;
} mdlrt_control;

enum { MDLRT_FORMAT_ODYSSEY = 0, MDLRT_FORMAT_SOURCE = 1 };

typedef struct mdlrt_model_info {
    uint64_t id;  ///< Handles on one loaded model share it. Once nothing holds that model, another may get it.
    mdlrt_text name;
    mdlrt_array nodes;        ///< Of mdlrt_node.
    mdlrt_array clips;        ///< Of mdlrt_clip: its own, and then those that it inherits.
    mdlrt_array hooks;        ///< Of mdlrt_text: Source's attachment points, and then every node.
    mdlrt_array meshes;       ///< Of mdlrt_text: Odyssey's mesh nodes, or each choice of each Source body group.
    mdlrt_array parameters;   ///< Of mdlrt_control, as are the next two. All three are empty in Odyssey.
    mdlrt_array flexes;       ///< The flex controllers.
    mdlrt_array body_groups;  ///< A value is the number of a choice.
    mdlrt_bounds bounds;      ///< At rest.
    float forward[3];         ///< The way that an animated character faces.
    int32_t format;           ///< MDLRT_FORMAT_...
    int32_t lod_count;
    int32_t skin_count;  ///< At least 1.
} mdlrt_model_info;

/// By resource name, such as "n_darthrevan" or "models/alyx.mdl". A missing supermodel or include is only a warning.
MDLRT_STABLE mdlrt_status mdlrt_model_load(mdlrt_library* library, mdlrt_text name, const mdlrt_load_options* options,
                                           size_t size, mdlrt_model** model);
MDLRT_STABLE void mdlrt_model_release(mdlrt_model* model);

/// What `info` points to is valid until this handle is released.
MDLRT_STABLE mdlrt_status mdlrt_model_describe(const mdlrt_model* model, mdlrt_model_info* info, size_t size);

/// The arrays of mdlrt_model_info.
enum {
    MDLRT_TABLE_NODES = 0,
    MDLRT_TABLE_CLIPS = 1,
    MDLRT_TABLE_HOOKS = 2,
    MDLRT_TABLE_MESHES = 3,
    MDLRT_TABLE_PARAMETERS = 4,
    MDLRT_TABLE_FLEXES = 5,
    MDLRT_TABLE_BODY_GROUPS = 6,
};

/// The first of that name, or MDLRT_ERROR_NOT_FOUND. Where two clips or two hooks share a name, the first stands for
/// both, except in an mdlrt_layer.
MDLRT_STABLE mdlrt_status mdlrt_model_find(const mdlrt_model* model, int32_t table, mdlrt_text name, int32_t* index);
/// One of the clips of a Source activity, such as "ACT_IDLE": drawn by their weights, or the heaviest if `seed` is 0.
MDLRT_STABLE mdlrt_status mdlrt_model_choose_clip(const mdlrt_model* model, mdlrt_text activity, uint64_t seed,
                                                  int32_t* clip);

// Instances -----------------------------------------------------------------------------------------------------------

/// One animated copy of a model. An array that one of these calls gives is a copy, valid until that call is made again
/// with that handle or the handle is released. So a host may write layers, or play, while it reads layers or events.
typedef struct mdlrt_instance mdlrt_instance;

enum {
    /// Source: starts each pose parameter at 0 or the nearest value in its range, as a game does. Otherwise one whose
    /// range does not hold 0 starts in its middle.
    MDLRT_INSTANCE_PARAMETERS_AT_ZERO = 1,
};

typedef struct mdlrt_instance_options {
    uint64_t seed;   ///< Of every random draw. By default 1.
    uint32_t flags;  ///< MDLRT_INSTANCE_...
    uint32_t reserved;
} mdlrt_instance_options;

/// In the rest pose. Whatever is missing, such as a texture, is a warning and a fallback.
MDLRT_STABLE mdlrt_status mdlrt_instance_create(const mdlrt_model* model, const mdlrt_instance_options* options,
                                                size_t size, mdlrt_instance** instance);
MDLRT_STABLE void mdlrt_instance_release(mdlrt_instance* instance);

// Playing clips -------------------------------------------------------------------------------------------------------

enum {
    MDLRT_PLAY_CUT = 1,           ///< Does not fade.
    MDLRT_PLAY_LOOP = 2,          ///< Loops, whatever the clip's habit.
    MDLRT_PLAY_ONCE = 4,          ///< Does not loop: a main clip holds its last frame, and an overlay ends.
    MDLRT_PLAY_OVERLAY = 8,       ///< Plays on top of the main clip, and not in its place.
    MDLRT_PLAY_QUEUE = 16,        ///< Waits until the clip before it reaches its end, or the end of its lap.
    MDLRT_PLAY_RESTART = 32,      ///< Starts afresh. Otherwise a clip that is playing takes only speed and looping.
    MDLRT_PLAY_SYNCHRONISE = 64,  ///< Takes over the time of the main clip, in place of `start`.
};

typedef struct mdlrt_play_options {
    uint32_t flags;  ///< MDLRT_PLAY_...
    float speed;     ///< By default 1. Negative plays backwards. To stand still, write the layer or pause.
    float start;     ///< From the clip's beginning. Backwards, 0 stands for its end.
} mdlrt_play_options;

enum {
    MDLRT_ROLE_OVERLAY = 0,   ///< Plays on top of the main layer.
    MDLRT_ROLE_MAIN = 1,      ///< There is at most one. It gives the root motion.
    MDLRT_ROLE_OUTGOING = 2,  ///< Was the main layer, and lasts until the cross-fade is over.
};

enum {
    MDLRT_ENDING_LOOP = 0,
    MDLRT_ENDING_HOLD = 1,  ///< The last frame stays.
    MDLRT_ENDING_END = 2,   ///< The layer fades out, and is removed.
};

/// One clip as it plays: numbers alone, which can be stored, sent and written back. It is not a struct of options, so 0
/// means 0. A new layer usually has a `weight`, `speed` and `presence` of 1.
typedef struct mdlrt_layer {
    uint32_t id;  ///< Those from 1 to 65,535 are the host's to choose. The library's own may be written back.
    int32_t clip;
    int32_t role;    ///< MDLRT_ROLE_...
    int32_t ending;  ///< MDLRT_ENDING_...
    int32_t order;   ///< An overlay lies over those of a lower order.
    float cycle;     ///< From 0 at the clip's start to 1 at its end. Beyond, it wraps in a loop or is clamped.
    float weight;    ///< From 0 to 1.
    float speed;
    float presence;  ///< How far it has faded in, from 0 to 1.
    float fade;      ///< The change in `presence` each second. A layer that fades out fires no events.
    float duration;  ///< Of one cycle at the present pose parameters. Reported, and never read.
} mdlrt_layer;

/// Starts a clip as a layer, fading from what was playing. May read a file the first time.
MDLRT_STABLE mdlrt_status mdlrt_instance_play(mdlrt_instance* instance, int32_t clip, const mdlrt_play_options* options,
                                              size_t size);
/// Ends that clip or, with MDLRT_NONE, all clips, queued ones too. `flags` is 0 or MDLRT_PLAY_CUT.
MDLRT_STABLE mdlrt_status mdlrt_instance_stop(mdlrt_instance* instance, int32_t clip, uint32_t flags);

/// Every mdlrt_layer, from the bottom up. To seek, or to change a speed or a weight, write one back.
MDLRT_STABLE mdlrt_status mdlrt_instance_layers(mdlrt_instance* instance, mdlrt_array* layers);
/// Rewrites the layer of that id, or adds one. A change of cycle is a jump, and fires nothing. If the layer's id is 0,
/// the library chooses one. `id` gets it, and may be NULL.
MDLRT_STABLE mdlrt_status mdlrt_instance_set_layer(mdlrt_instance* instance, const mdlrt_layer* layer, size_t size,
                                                   uint32_t* id);
/// Writes a whole table, in which each mdlrt_layer has an id of its own, and removes the layers that it lacks.
MDLRT_STABLE mdlrt_status mdlrt_instance_set_layers(mdlrt_instance* instance, const mdlrt_array* layers);
/// `flags` is 0 or MDLRT_PLAY_CUT. If there is no such layer, as when it has ended, the error is MDLRT_ERROR_NOT_FOUND.
MDLRT_STABLE mdlrt_status mdlrt_instance_remove_layer(mdlrt_instance* instance, uint32_t id, uint32_t flags);

// Settings ------------------------------------------------------------------------------------------------------------

/// `index` is 0 unless it is named. The last six are Source's: an Odyssey model has one skin, and none of the others.
enum {
    MDLRT_SETTING_CLOCK = 0,            ///< The time that has been advanced. Drives autoplay clips and flipbooks.
    MDLRT_SETTING_PAUSED = 1,           ///< 1 holds the layers and the clock still; springs and particles go on.
    MDLRT_SETTING_LOD = 2,              ///< Forces a level, or with MDLRT_NONE does not. Reads as the one last drawn.
    MDLRT_SETTING_ALPHA = 3,            ///< Multiplies the opacity, with that of attachments. Cannot be read.
    MDLRT_SETTING_NODE_VISIBLE = 4,     ///< Of node `index`. In Odyssey, 0 hides what it draws. Cannot be read.
    MDLRT_SETTING_SKIN = 5,             ///< Below mdlrt_model_info.skin_count.
    MDLRT_SETTING_PARAMETER = 6,        ///< Pose parameter `index`, wrapped if it loops and clamped to its range.
    MDLRT_SETTING_FLEX = 7,             ///< Flex controller `index`, clamped to its range.
    MDLRT_SETTING_BODY_GROUP = 8,       ///< The choice that body group `index` shows.
    MDLRT_SETTING_BONE_CONTROLLER = 9,  ///< Of input `index` (0 to 3, or 4 for the mouth), in units or degrees.
    MDLRT_SETTING_HITBOX_SET = 10,      ///< Cannot be read.
};

/// The value must be finite, and whole if it is a choice. It shows from the next evaluation.
MDLRT_STABLE mdlrt_status mdlrt_instance_set(mdlrt_instance* instance, int32_t setting, int32_t index, double value);
/// For a setting that cannot be read, the error is MDLRT_ERROR_UNSUPPORTED.
MDLRT_STABLE mdlrt_status mdlrt_instance_get(const mdlrt_instance* instance, int32_t setting, int32_t index,
                                             double* value);

// A frame -------------------------------------------------------------------------------------------------------------

enum {
    MDLRT_LIGHT_AMBIENT_ONLY = 1,
    MDLRT_LIGHT_BAKED = 2,        ///< It is in the lightmaps.
    MDLRT_LIGHT_STATIC_ONLY = 4,  ///< A baked light that does not shine on instances.
    MDLRT_LIGHT_FADING = 8,       ///< Fades in and out as it is chosen and dropped.
    MDLRT_LIGHT_SHADOW = 16,      ///< For a host that draws shadows.
};

/// A point light in world space. At distance d it gives `colour / (1 + 4.5 d^2 / radius^2)`.
typedef struct mdlrt_light {
    uint64_t id;  ///< The same from frame to frame.
    float position[3], colour[3];
    float radius;
    int32_t priority;  ///< From 1, which is chosen first, to 5.
    uint32_t flags;    ///< MDLRT_LIGHT_...
    float shadow_radius, shadow_displacement;
    uint32_t reserved;
} mdlrt_light;

/// Options that tell an instance of the host's world, in world space.
typedef struct mdlrt_environment {
    mdlrt_array lights;  ///< Of mdlrt_light: candidates for the three that light the instance.
    void* user;
    /// Bounces particles, hides flares and grounds feet. `hit` comes zeroed. If the segment meets the world, set its
    /// `found`, `fraction`, `point` and `normal`. May be NULL.
    void (*trace)(void* user, const mdlrt_segment* segment, mdlrt_hit* hit);
    float wind[3];  ///< Units a second. Moves cloth and particles.
    uint32_t reserved;
} mdlrt_environment;

enum {
    MDLRT_EVENT_MARKER = 0,  ///< One of the clip's own, such as a footstep. The other kinds have no name.
    MDLRT_EVENT_STARTED = 1,
    MDLRT_EVENT_LOOPED = 2,
    MDLRT_EVENT_FINISHED = 3,
};

typedef struct mdlrt_event {
    mdlrt_text name;
    mdlrt_text options;  ///< Source only, as are `number` and `type`.
    int32_t kind;        ///< MDLRT_EVENT_...
    int32_t clip;
    uint32_t layer;  ///< Its id.
    float time;      ///< From the clip's beginning.
    float age;       ///< Before the end of the step that passed it.
    int32_t number;
    uint32_t type;  ///< Bits that say whether it is for the server or the client.
    uint32_t reserved;
} mdlrt_event;

/// Advances and then evaluates an instance, with its attachments. `seconds` must be finite, and not negative.
MDLRT_STABLE mdlrt_status mdlrt_instance_update(mdlrt_instance* instance, float seconds,
                                                const mdlrt_environment* environment, size_t size);
/// Moves the layers and the clock on, and gives the step's events and root motion. Computes no pose. `layers` may be
/// NULL. Otherwise it is a table of where each mdlrt_layer gets to, and each plays on to its cycle in that table.
MDLRT_STABLE mdlrt_status mdlrt_instance_advance(mdlrt_instance* instance, float seconds, const mdlrt_array* layers);
/// Poses the instance where it now stands, and runs its springs, cloth and particles for the time that has passed.
MDLRT_STABLE mdlrt_status mdlrt_instance_evaluate(mdlrt_instance* instance, const mdlrt_environment* environment,
                                                  size_t size);

/// Each mdlrt_event that the last step passed, in order of time.
MDLRT_STABLE mdlrt_status mdlrt_instance_events(mdlrt_instance* instance, mdlrt_array* events);
/// How far the last step carried the model, in the model's space before it. It is never applied for the host. In
/// Odyssey, where the game moves the model, it is the identity.
MDLRT_STABLE mdlrt_status mdlrt_instance_root_motion(const mdlrt_instance* instance, mdlrt_transform* motion);
/// An mdlrt_transform for each node, in model space.
MDLRT_STABLE mdlrt_status mdlrt_instance_pose(mdlrt_instance* instance, mdlrt_array* pose);
/// Each mdlrt_light of the instance and its attachments, for the environments of others.
MDLRT_STABLE mdlrt_status mdlrt_instance_lights(mdlrt_instance* instance, mdlrt_array* lights);

// Placing -------------------------------------------------------------------------------------------------------------

enum {
    MDLRT_PLACE_TELEPORT = 1,  ///< Springs, cloth, trails and planted feet are carried along, and feel nothing.
};

/// Sets the transform from model to world. For an attachment, it is from its model to its hook, and takes no flags.
MDLRT_STABLE mdlrt_status mdlrt_instance_place(mdlrt_instance* instance, const mdlrt_transform* transform,
                                               uint32_t flags);
/// From model to world, for an attachment too.
MDLRT_STABLE mdlrt_status mdlrt_instance_transform(const mdlrt_instance* instance, mdlrt_transform* transform);
/// Where one of mdlrt_model_info.hooks is, in world space and without scale.
MDLRT_STABLE mdlrt_status mdlrt_instance_hook(const mdlrt_instance* instance, int32_t hook, mdlrt_transform* transform);
/// In world space, as posed, with attachments.
MDLRT_STABLE mdlrt_status mdlrt_instance_bounds(const mdlrt_instance* instance, mdlrt_bounds* bounds);
/// A wider box, which no pose of the present clips can leave. It needs no evaluation, so a host can advance, cull by
/// it, and skip the rest of the frame. It fills the world for a model with particles or flares.
MDLRT_STABLE mdlrt_status mdlrt_instance_reach(mdlrt_instance* instance, mdlrt_bounds* bounds);
/// The nearest hit, in world space, on Odyssey's meshes or Source's hitboxes as posed, without attachments.
MDLRT_STABLE mdlrt_status mdlrt_instance_trace(const mdlrt_instance* instance, const mdlrt_segment* segment,
                                               uint32_t surfaces, mdlrt_hit* hit);

enum {
    MDLRT_OVERRIDE_MODEL_SPACE = 1,  ///< With neither this nor the next, the space is that of the node's parent.
    MDLRT_OVERRIDE_WORLD_SPACE = 2,
    MDLRT_OVERRIDE_ADDITIVE = 4,  ///< Moves, turns and scales the animated node by the transform, about its own origin.
};

/// From the next evaluation, holds a node at a transform by a weight from 0 to 1, after all else that moves it. Its
/// descendants follow. A NULL transform lets it go.
MDLRT_STABLE mdlrt_status mdlrt_instance_override(mdlrt_instance* instance, int32_t node,
                                                  const mdlrt_transform* transform, float weight, uint32_t flags);

/// Hangs `child` on the hook of that name. The carrier then advances, evaluates, draws and saves it, even after the
/// child's handle is released; until then the handle works as before. On Odyssey's "headhook" the child also plays the
/// carrier's clips. On "merge", which every Source model has, it takes each bone that the carrier also has.
MDLRT_STABLE mdlrt_status mdlrt_instance_attach(mdlrt_instance* carrier, mdlrt_text hook, mdlrt_instance* child);
/// Takes an attachment off its carrier.
MDLRT_STABLE mdlrt_status mdlrt_instance_detach(mdlrt_instance* child);

// Saved state ---------------------------------------------------------------------------------------------------------

/// All that decides the coming poses, events and effects of an instance and its attachments. Every later release
/// restores these bytes, on every platform.
MDLRT_STABLE mdlrt_status mdlrt_instance_save(mdlrt_instance* instance, mdlrt_array* bytes);
/// Takes over a saved state, pose included. The instance must be of the same model, with the same models attached in
/// the same order, or the error is MDLRT_ERROR_MISMATCH. Bytes that are refused change nothing.
MDLRT_STABLE mdlrt_status mdlrt_instance_restore(mdlrt_instance* instance, const void* bytes, size_t size);

// Textures and materials ----------------------------------------------------------------------------------------------

/// It has no release call: it is valid for as long as the material that points to it, and safe from any thread.
typedef struct mdlrt_texture mdlrt_texture;

enum { MDLRT_PIXELS_RGBA8 = 0, MDLRT_PIXELS_BC1 = 1, MDLRT_PIXELS_BC2 = 2, MDLRT_PIXELS_BC3 = 3 };

enum {
    MDLRT_TEXTURE_CLAMP_U = 1,
    MDLRT_TEXTURE_CLAMP_V = 2,
    MDLRT_TEXTURE_SMOOTH = 4,
    MDLRT_TEXTURE_MIPMAP = 8,
    MDLRT_TEXTURE_BOTTOM_UP = 16,  ///< v = 0 is the picture's bottom. This matters only to show it as a picture.
};

typedef struct mdlrt_texture_info {
    uint64_t id;        ///< No other texture or geometry ever has it in this process, so it can key a cache.
    mdlrt_text origin;  ///< The file that it came from.
    int32_t format;     ///< MDLRT_PIXELS_...
    int32_t width, height;
    int32_t frames;
    int32_t faces;   ///< 1, or 6 in a cube map: +X, -X, +Y, -Y, +Z, -Z.
    int32_t levels;  ///< Each halves both sides, rounding down, to no less than 1.
    uint32_t flags;  ///< MDLRT_TEXTURE_...
    uint32_t reserved;
} mdlrt_texture_info;

MDLRT_STABLE mdlrt_status mdlrt_texture_describe(const mdlrt_texture* texture, mdlrt_texture_info* info, size_t size);
/// The bytes of one level in the texture's own format, valid as long as the texture. The first row is at v = 0.
MDLRT_STABLE mdlrt_status mdlrt_texture_pixels(const mdlrt_texture* texture, int32_t frame, int32_t face, int32_t level,
                                               mdlrt_array* bytes);
/// Decodes that level into `rgba`, whose `size` must be at least four bytes for each pixel.
MDLRT_STABLE mdlrt_status mdlrt_texture_decode(const mdlrt_texture* texture, int32_t frame, int32_t face, int32_t level,
                                               void* rgba, size_t size);

enum { MDLRT_SHADING_UNLIT = 0, MDLRT_SHADING_LAMBERT = 1, MDLRT_SHADING_HALF_LAMBERT = 2 };

enum {
    MDLRT_BLEND_OPAQUE = 0,
    MDLRT_BLEND_ALPHA = 1,     ///< SRC_ALPHA, ONE_MINUS_SRC_ALPHA
    MDLRT_BLEND_ADDITIVE = 2,  ///< SRC_ALPHA, ONE
};

/// Where the strength of an effect comes from.
enum {
    MDLRT_MASK_OFF = 0,
    MDLRT_MASK_FULL = 1,
    MDLRT_MASK_BASE_ALPHA = 2,
    MDLRT_MASK_INVERSE_BASE_ALPHA = 3,
    MDLRT_MASK_NORMAL_ALPHA = 4,
    MDLRT_MASK_TEXTURE = 5,
};

enum {
    MDLRT_MATERIAL_BASE_IS_OPACITY = 1,  ///< The base texture's alpha multiplies the fragment's.
    MDLRT_MATERIAL_OPAQUE_IRIS = 2,      ///< The iris replaces the base, whatever its alpha.
    MDLRT_MATERIAL_LINEAR_LIGHT = 4,     ///< Textures are sRGB and light is summed linearly. Otherwise it stops at 1.
    MDLRT_MATERIAL_TWO_SIDED = 8,
    MDLRT_MATERIAL_WIREFRAME = 16,
    MDLRT_MATERIAL_DEPTH_TEST = 32,
    MDLRT_MATERIAL_DEPTH_WRITE = 64,
    MDLRT_MATERIAL_FOG = 128,
};

/// How a surface is shaded, in terms that serve both games. A lightmap takes the place of the scene's ambient and sun.
///
///     albedo = base x colour, with the iris laid over it
///     light  = emissive + ambient x (scene ambient + ambient lights) + diffuse x (sun + point lights)
///     rgb    = mix(albedo x light, albedo x glow_tint, glow) + environment x environment_tint x reflection + specular
typedef struct mdlrt_material {
    const mdlrt_texture* base;  ///< Each texture may be NULL. No base is white.
    const mdlrt_texture* lightmap;
    const mdlrt_texture* normal_map;   ///< Red runs along the tangent, and green along the bitangent.
    const mdlrt_texture* environment;  ///< A cube map by the world-space reflection, or a sphere map.
    const mdlrt_texture* mask;         ///< For MDLRT_MASK_TEXTURE.
    const mdlrt_texture* iris;
    int32_t base_frame, normal_frame;
    float colour[4], diffuse[3], ambient[3], emissive[3], glow_tint[3], environment_tint[3], specular[3];
    float specular_exponent;
    float uv_transform[2][3];     ///< u and v, each as a dot product with (u, v, 1).
    float iris_projection[2][4];  ///< The same for the iris, with the world position (x, y, z, 1).
    float alpha_cutoff;           ///< Fragments whose alpha is at most this are dropped.
    int32_t shading;              ///< MDLRT_SHADING_...
    int32_t blend;                ///< MDLRT_BLEND_...
    /// Each is an MDLRT_MASK_... The last says how much of the red, green and blue of `colour` applies.
    int32_t glow_mask, reflection_mask, specular_mask, colour_mask;
    uint32_t flags;  ///< MDLRT_MATERIAL_...
    uint32_t reserved;
} mdlrt_material;

/// Multiplies the red, green and blue of all that an instance and its attachments draw, but their flares.
MDLRT_STABLE mdlrt_status mdlrt_instance_tint(mdlrt_instance* instance, const float rgb[3]);
/// Draws with these terms in place of one of `mdlrt_model_read_materials`; NULL restores it. Begin with a copy of any
/// material. The instance keeps its textures alive.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_instance_replace_material(mdlrt_instance* instance, int32_t index,
                                                                const mdlrt_material* material, size_t size);

// Draw lists ----------------------------------------------------------------------------------------------------------

/// A frame to draw, as plain data for any renderer. It keeps alive all that its items point to. An array that one of
/// these calls gives, and all that it points to, is valid until the list is next cleared, added to or released.
typedef struct mdlrt_draw_list mdlrt_draw_list;

/// Options that say where the viewer is, in world space. It chooses levels of detail, and turns particles to face it.
typedef struct mdlrt_camera {
    float position[3];
    float orientation[4];         ///< As in mdlrt_transform. By default none, in which the view is along -Z with +Y up.
    float vertical_fov;           ///< Radians. By default 0.96, or 55 degrees.
    float near_plane, far_plane;  ///< By default 0.1 and 1000.
    int32_t width, height;        ///< Of the viewport, in pixels. By default 1280 and 720.
} mdlrt_camera;

/// Fixed.
typedef struct mdlrt_vertex {
    float position[3], normal[3], uv[2];
    float colour[4];  ///< Multiplies the material's.
} mdlrt_vertex;

/// In drawing order.
enum {
    MDLRT_PASS_ROOMS = 0,
    MDLRT_PASS_MODELS = 1,
    MDLRT_PASS_TRANSLUCENT = 2,
    MDLRT_PASS_PARTICLES = 3,
    MDLRT_PASS_ADDITIVE_PARTICLES = 4,
    MDLRT_PASS_BLADES = 5,
    MDLRT_PASS_FLARES = 6,
};

enum {
    MDLRT_ITEM_CASTS_SHADOW = 1,
};

/// Some triangles of one material. `mdlrt_draw_list_skin` gives their vertices, ready to draw.
typedef struct mdlrt_draw_item {
    uint64_t batch;  ///< Items that share one that is not 0 have the same stored vertices, indices and material.
    const mdlrt_material* material;
    /// Of uint16_t: triangles, counter-clockwise from the front. If it is empty, each three vertices are a triangle.
    mdlrt_array indices;
    /// Of mdlrt_vertex, for what is computed each frame: particles, cloth and flexed faces. If it is not empty, it
    /// takes the place of the stored positions, normals and uvs.
    mdlrt_array stream;
    mdlrt_array palette;     ///< Of mdlrt_matrix: at most 256 bones, applied before `transform`. Empty if it is rigid.
    mdlrt_array lights;      ///< Of mdlrt_light: at most 3.
    mdlrt_matrix transform;  ///< To world space.
    int32_t vertex_count;
    int32_t pass;    ///< MDLRT_PASS_...
    float distance;  ///< From the camera.
    uint32_t flags;  ///< MDLRT_ITEM_...
    /// What it shows: the mdlrt_model_info.id and the name of the instance's model, or of an attachment's, a referenced
    /// one or a LOD variant.
    uint64_t model;
    mdlrt_text model_name;
    /// Its place among that model's parts. Particles and flares have only a node, and Source's meshes have none.
    int32_t node, mesh, submesh, material_index;
} mdlrt_draw_item;

MDLRT_STABLE mdlrt_status mdlrt_draw_list_create(mdlrt_draw_list** list);
MDLRT_STABLE void mdlrt_draw_list_release(mdlrt_draw_list* list);
/// Keeps the list's memory for the next frame.
MDLRT_STABLE mdlrt_status mdlrt_draw_list_clear(mdlrt_draw_list* list);

/// Picks the level of detail, and appends the instance and its attachments as they were last evaluated.
MDLRT_STABLE mdlrt_status mdlrt_instance_collect(mdlrt_instance* instance, const mdlrt_camera* camera, size_t size,
                                                 mdlrt_draw_list* list);

/// Each mdlrt_draw_item, in the order that they were added. To ask after each instance costs no more than to ask once.
MDLRT_STABLE mdlrt_status mdlrt_draw_list_items(mdlrt_draw_list* list, mdlrt_array* items);
/// The index of each item as an int32_t, in the order to draw them: by pass, and translucent ones from the farthest.
MDLRT_STABLE mdlrt_status mdlrt_draw_list_order(mdlrt_draw_list* list, mdlrt_array* order);
/// Skins on the CPU: writes an item's vertices in world space. `capacity` must be at least its `vertex_count`.
MDLRT_STABLE mdlrt_status mdlrt_draw_list_skin(const mdlrt_draw_list* list, int32_t item, mdlrt_vertex* vertices,
                                               size_t capacity);

enum {
    MDLRT_BONES_FOUR_FLOATS =
        0,  ///< Four float weights, and four float slots of the palette. A negative one is unused.
    MDLRT_BONES_THREE_BYTES = 1,  ///< Three float weights. Three byte slots, and then a byte for how many are used.
};

/// An item's stored vertices, for a host that skins on the GPU. They lie as the file has them, so they are the only
/// arrays here that may not be aligned. Each is empty if the mesh lacks it, and otherwise points into `buffer`.
typedef struct mdlrt_geometry {
    uint64_t id;         ///< Of `buffer` and `index_buffer`, which never change, so upload them once. 0 if it has none.
    mdlrt_array buffer;  ///< Bytes, shared by all the meshes of a model.
    mdlrt_array index_buffer;        ///< Of uint16_t. The item's `indices` point into it.
    mdlrt_array positions, normals;  ///< Three floats.
    mdlrt_array uvs, lightmap_uvs;   ///< Two floats.
    /// Three floats. Without `bitangents`, a tangent has a fourth: the sign of normal x tangent.
    mdlrt_array tangents, bitangents;
    mdlrt_array weights, bones;  ///< A slot is not checked: clamp it to the palette.
    int32_t bone_format;         ///< MDLRT_BONES_...
    uint32_t reserved;
} mdlrt_geometry;

MDLRT_EXPERIMENTAL mdlrt_status mdlrt_draw_list_geometry(const mdlrt_draw_list* list, int32_t item,
                                                         mdlrt_geometry* geometry, size_t size);

// A model's parts -----------------------------------------------------------------------------------------------------

/// Owns the result of one of the next calls, which make plain data of a model for an importer or a renderer, alike in
/// both formats. All that a result points to is valid until its part is released. Its numbers are all finite, its
/// indices are all in range, and its arrays of numbers have no gaps.
typedef struct mdlrt_part mdlrt_part;

MDLRT_EXPERIMENTAL void mdlrt_part_release(mdlrt_part* part);

/// Makes a texture of the host's own, for `mdlrt_instance_replace_material`, from a copy of `size` bytes: four for each
/// pixel, with the first row at v = 0. `flags` are MDLRT_TEXTURE_... It is valid until `part` is released.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_texture_create(int32_t width, int32_t height, const void* rgba, size_t size,
                                                     uint32_t flags, const mdlrt_texture** texture, mdlrt_part** part);

/// The triangles of a mesh that wear one material at one level of detail.
typedef struct mdlrt_submesh {
    mdlrt_array indices;    ///< Of uint32_t: triangles, counter-clockwise from the front.
    mdlrt_array materials;  ///< Of uint32_t: for each skin, an index into `mdlrt_model_read_materials`.
    int32_t lod;
    uint32_t reserved;
} mdlrt_submesh;

/// A Source flex, or one side of it. Its offsets, times its weight, are added to the vertices before they are skinned.
typedef struct mdlrt_morph_target {
    mdlrt_text name;
    mdlrt_array vertices;            ///< Of uint32_t: those that it moves, in rising order.
    mdlrt_array positions, normals;  ///< Three floats of offset for each of those.
} mdlrt_morph_target;

/// A mesh at every level of detail within its model. Odyssey's other levels are the models NAME_x and NAME_z. For a
/// pose in model space, a vertex is at
///
///     pose[node] * position                                                            with no joints
///     the sum of weights[i] * (pose[joint_nodes[j]] * (inverse_binds[j] * position))   for each j = joints[i]
typedef struct mdlrt_mesh {
    mdlrt_text name;
    mdlrt_array positions;          ///< Three floats. Each of the next six has as many entries, or none.
    mdlrt_array normals;            ///< Three floats.
    mdlrt_array tangents;           ///< Four floats. The fourth, times normal x tangent, is the bitangent.
    mdlrt_array uvs, lightmap_uvs;  ///< Two floats.
    mdlrt_array joints;             ///< Four uint16_t.
    mdlrt_array weights;            ///< Four floats.
    mdlrt_array joint_nodes;        ///< Of uint32_t.
    mdlrt_array inverse_binds;      ///< Of mdlrt_matrix.
    mdlrt_array submeshes;          ///< Of mdlrt_submesh, from the finest level to the coarsest.
    mdlrt_array morph_targets;      ///< Of mdlrt_morph_target.
    int32_t node;                   ///< MDLRT_NONE in Source.
    int32_t body_group;             ///< MDLRT_NONE in Odyssey.
    int32_t body_choice;            ///< The value of that body group which shows it.
    int32_t drawn;                  ///< 0 for one that the game never shows, such as a walkmesh.
} mdlrt_mesh;

MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_read_mesh(const mdlrt_model* model, int32_t index, mdlrt_mesh* mesh,
                                                      size_t size, mdlrt_part** part);
/// A float for each morph target of that mesh, in the rest pose. `flexes` has a float for each of the first few flex
/// controllers, and may be NULL. The others are 0.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_read_morph_weights(const mdlrt_model* model, int32_t mesh,
                                                               const mdlrt_array* flexes, mdlrt_array* weights,
                                                               mdlrt_part** part);
/// An mdlrt_transform for each node, relative to its parent, when no clip plays.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_read_rest_pose(const mdlrt_model* model, mdlrt_array* pose,
                                                           mdlrt_part** part);

typedef struct mdlrt_named_material {
    mdlrt_text name;              ///< In Odyssey, that of the base texture.
    const mdlrt_material* terms;  ///< At rest.
    int32_t found;                ///< 0 if it names a file that is missing, damaged or was not looked for.
    int32_t drawn;                ///< 0 if it hides the triangles that wear it.
} mdlrt_named_material;

/// Each mdlrt_named_material that a mesh can wear. Reads them and their textures, unless an instance has.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_read_materials(const mdlrt_model* model, mdlrt_array* materials,
                                                           mdlrt_part** part);

/// The first three are relative to the node's parent. The rest are Odyssey's alone.
enum {
    MDLRT_TRACK_POSITION = 0,
    MDLRT_TRACK_ORIENTATION = 1,  ///< On the same side as the key before.
    MDLRT_TRACK_SCALE = 2,
    MDLRT_TRACK_ALPHA = 3,  ///< Takes the place of the fourth of mdlrt_material.colour.
    MDLRT_TRACK_EMISSIVE = 4,
    MDLRT_TRACK_LIGHT_COLOUR = 5,
    MDLRT_TRACK_LIGHT_RADIUS = 6,
    MDLRT_TRACK_LIGHT_MULTIPLIER = 7,
    MDLRT_TRACK_VERTEX_POSITIONS = 8,  ///< Takes the place of all of mdlrt_mesh.positions.
    MDLRT_TRACK_VERTEX_UVS = 9,
};

/// One property of one node through a clip.
typedef struct mdlrt_track {
    mdlrt_array keys;  ///< One for each time, or a single one if it never changes. A key is as many floats as fit.
    int32_t node;
    int32_t property;  ///< MDLRT_TRACK_...
} mdlrt_track;

typedef struct mdlrt_bake_options {
    mdlrt_array parameters;  ///< A float for each of the first few pose parameters. The others have initial values.
    float rate;              ///< Keys a second. By default 30.
    uint32_t reserved;
} mdlrt_bake_options;

typedef struct mdlrt_baked_clip {
    mdlrt_array times;   ///< Of float: 0, each multiple of 1 / rate, and the clip's duration.
    mdlrt_array tracks;  ///< Of mdlrt_track. What has none stays at rest.
    mdlrt_array events;  ///< Of mdlrt_event: the markers.
    /// For each time, an mdlrt_transform of how far the clip has carried the model, which the tracks leave out. It is
    /// empty if that is nowhere.
    mdlrt_array root_motion;
} mdlrt_baked_clip;

MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_bake_clip(const mdlrt_model* model, int32_t clip,
                                                      const mdlrt_bake_options* options, size_t options_size,
                                                      mdlrt_baked_clip* baked, size_t size, mdlrt_part** part);

// Collision -----------------------------------------------------------------------------------------------------------

// A model reads a collision file when it is first asked for, and keeps it. If there is no such file, as for the other
// format, the error is MDLRT_ERROR_NOT_FOUND. In a result every number is finite and every index is in range.

/// A convex piece of a solid, in the solid's space.
typedef struct mdlrt_hull {
    mdlrt_array points;   ///< Three floats.
    mdlrt_array indices;  ///< Of uint32_t: triangles, counter-clockwise from outside.
} mdlrt_hull;

/// One rigid body.
typedef struct mdlrt_solid {
    mdlrt_text name;
    mdlrt_text surface;  ///< The name of a surface property, such as "flesh".
    mdlrt_array hulls;   ///< Of mdlrt_hull.
    int32_t node;        ///< The bone whose space it is in, or MDLRT_NONE for the model's.
    float mass;          ///< Kilograms.
    float centre_of_mass[3];
    float damping, rotation_damping;
    float inertia_scale;  ///< Multiplies the inertia that its shape and mass give it.
} mdlrt_solid;

/// A ragdoll's joint. In the child's space it lies at the origin, with the child's axes.
typedef struct mdlrt_joint {
    int32_t parent, child;  ///< Solids.
    mdlrt_transform in_parent;
    float min[3], max[3];  ///< How far the child may turn about the joint's X, Y and Z, in degrees.
    float friction[3];
} mdlrt_joint;

/// An entry of the file's text: a key with a value, or a block.
typedef struct mdlrt_key_value {
    mdlrt_text key, value;
    int32_t parent;  ///< The earlier entry that is its block, or MDLRT_NONE.
    int32_t is_block;
} mdlrt_key_value;

/// A Source model's .phy, in the model's units and axes.
typedef struct mdlrt_physics {
    mdlrt_array solids;      ///< Of mdlrt_solid.
    mdlrt_array joints;      ///< Of mdlrt_joint.
    mdlrt_array key_values;  ///< Of mdlrt_key_value, in the file's order.
} mdlrt_physics;

/// What `physics` points to is valid until this handle is released.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_physics(const mdlrt_model* model, mdlrt_physics* physics, size_t size);
/// Sets `collide` to 1 if the file's rules let those two solids collide with each other, or else to 0.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_solids_collide(const mdlrt_model* model, int32_t solid, int32_t other,
                                                           int32_t* collide);
/// The nearest hit, in world space, on Source's solids as posed.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_instance_trace_solids(mdlrt_instance* instance, const mdlrt_segment* segment,
                                                            mdlrt_hit* hit);

/// A box or a capsule, as posed.
typedef struct mdlrt_hitbox {
    int32_t node;
    int32_t group;
    mdlrt_transform transform;  ///< From the space of the next two to the model's.
    mdlrt_bounds box;
    mdlrt_segment axis;
    float radius;  ///< Above 0 for a capsule, which is every point within this distance of `axis`.
} mdlrt_hitbox;

/// Each mdlrt_hitbox of the chosen set. Odyssey has none.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_instance_hitboxes(mdlrt_instance* instance, mdlrt_array* hitboxes);
/// Where a box on the world's axes, whose centre follows `path`, first touches a hitbox of those groups.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_instance_sweep(const mdlrt_instance* instance, const mdlrt_segment* path,
                                                     const float half_size[3], uint32_t surfaces, mdlrt_hit* hit);

/// The walkmeshes that an Odyssey model can have.
enum {
    MDLRT_WALKMESH_ROOM = 0,  ///< In its area's space. The others are in their model's, less their `position`.
    MDLRT_WALKMESH_PLACEABLE = 1,
    MDLRT_WALKMESH_DOOR_CLOSED = 2,
    MDLRT_WALKMESH_DOOR_OPEN = 3,
    MDLRT_WALKMESH_DOOR_OPEN_OTHER_WAY = 4,
};

/// An edge of a walkable face with no walkable face beyond it. Fixed.
typedef struct mdlrt_open_edge {
    uint32_t edge;
    int32_t row;  ///< The room beyond, as a row of the area's layout, or MDLRT_NONE. This alone is not checked.
} mdlrt_open_edge;

/// Edge `3 * f + k` runs from corner `k` of face `f` to the next corner. Only a room has the last three arrays.
typedef struct mdlrt_walkmesh {
    mdlrt_array vertices;  ///< Three floats.
    mdlrt_array indices;   ///< Of uint32_t: triangles, counter-clockwise from the front.
    mdlrt_array surfaces;  ///< Of uint32_t: a row of surfacemat.2da for each face.
    /// Of int32_t: for each edge of the walkable faces, which come first, the matching edge beyond it or MDLRT_NONE.
    mdlrt_array neighbours;
    mdlrt_array open_edges;  ///< Of mdlrt_open_edge, loop by loop.
    mdlrt_array perimeters;  ///< Of uint32_t: where each loop ends in `open_edges`.
    float position[3];       ///< Of the node that it was made from. A room's vertices already include it.
    float use_points[2][3];  ///< Where a creature stands to use it, relative to `position`; 0 if unused.
    uint32_t reserved;
} mdlrt_walkmesh;

/// What `walkmesh` points to is valid until this handle is released.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_walkmesh(const mdlrt_model* model, int32_t kind, mdlrt_walkmesh* walkmesh,
                                                     size_t size);
/// The nearest face of those surfaces that a segment, in the walkmesh's space, meets from the front.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_model_trace_walkmesh(const mdlrt_model* model, int32_t kind,
                                                           const mdlrt_segment* segment, uint32_t surfaces,
                                                           mdlrt_hit* hit);

// Areas ---------------------------------------------------------------------------------------------------------------

/// A KotOR level: the rooms of a layout, which light and hide one another. One thread at a time may use it.
typedef struct mdlrt_area mdlrt_area;

typedef struct mdlrt_area_info {
    mdlrt_array rooms;   ///< Of mdlrt_text: the name of each room's model, which has its walkmesh.
    mdlrt_array rows;    ///< Of int32_t: the room that each row of the layout became, or MDLRT_NONE.
    mdlrt_array lights;  ///< Of mdlrt_light, for the environments of the instances that stand in the area.
    mdlrt_bounds bounds;
} mdlrt_area_info;

/// From NAME.lyt and, if there is one, NAME.vis. A room that cannot be loaded is a warning, unless all are such.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_load(mdlrt_library* library, mdlrt_text name, mdlrt_area** area);
MDLRT_EXPERIMENTAL void mdlrt_area_release(mdlrt_area* area);
/// What `info` points to is valid until this call is made again, or the area is released.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_describe(mdlrt_area* area, mdlrt_area_info* info, size_t size);

MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_update(mdlrt_area* area, float seconds, const mdlrt_environment* environment,
                                                  size_t size);
/// Appends the rooms that are in view, and can be seen from the camera's room.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_collect(mdlrt_area* area, const mdlrt_camera* camera, size_t size,
                                                   mdlrt_draw_list* list);

/// The nearest hit on any room's walkmesh.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_trace(const mdlrt_area* area, const mdlrt_segment* segment,
                                                 uint32_t surfaces, mdlrt_hit* hit);
/// The highest walkable face at or straight below `point`, and its room. To climb, raise the point by a step.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_ground(const mdlrt_area* area, const float point[3], mdlrt_hit* hit);

/// The surfaces that block sight: all but 8, "transparent".
#define MDLRT_OPAQUE_SURFACES 0xFFFFFEFFU
/// Sets `clear` to 1 if no face of those surfaces, whichever way it faces, lies between the ends, or else to 0.
MDLRT_EXPERIMENTAL mdlrt_status mdlrt_area_line_of_sight(const mdlrt_area* area, const mdlrt_segment* segment,
                                                         uint32_t surfaces, int32_t* clear);

#ifdef __cplusplus
}
#endif

#endif
