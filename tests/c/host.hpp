// A host of the C library, whose files are those of a scene. The scene's own library gives the answers to compare with.
#pragma once

#include "support/catch.hpp"
#include "support/character.hpp"

#include <mdlrt/mdlrt.h>

#include <cstring>
#include <utility>

namespace mdlrt::test {

inline void ok(mdlrt_status status) {
    if (status != MDLRT_OK) throw std::runtime_error{mdlrt_last_error()};
}

inline mdlrt_text text(std::string_view view) {
    return {view.data(), view.size()};
}

inline std::string string_of(mdlrt_text given) {
    return {given.data, given.data + given.size};
}

template <class T>
std::vector<T> elements(const mdlrt_array& array) {
    std::vector<T> all;
    for (std::size_t index = 0; index < array.count; ++index)
        all.push_back(*MDLRT_AT(T, array, index));
    return all;
}

inline glm::vec3 vec(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

inline bool same(const mdlrt_transform& given, const Transform& expected) {
    return vec(given.position) == expected.position && given.scale == expected.scale &&
           glm::quat{given.orientation[3], vec(given.orientation)} == expected.orientation;
}

inline bool same(const mdlrt_bounds& given, const Bounds& expected) {
    return vec(given.min) == expected.min && vec(given.max) == expected.max;
}

inline bool same(const mdlrt_hit& given, const std::optional<Hit>& expected) {
    if (!expected) return given.found == 0;
    return given.found == 1 && given.fraction == expected->fraction && vec(given.point) == expected->point &&
           vec(given.normal) == expected->normal && given.node == expected->node &&
           given.element == expected->element && given.surface == expected->surface;
}

/// Whether the array holds exactly the bytes of those values.
template <class Values>
bool same_bytes(const mdlrt_array& given, const Values& expected) {
    return given.count == expected.size() && given.stride == sizeof(*expected.data()) &&
           (given.count == 0 || std::memcmp(given.data, expected.data(), given.count * given.stride) == 0);
}

inline constexpr mdlrt_transform unmoved{{0, 0, 0}, 1, {0, 0, 0, 1}};
inline constexpr mdlrt_play_options cut{.flags = MDLRT_PLAY_CUT};

/// Serves a provider through the callbacks, and counts what they do.
struct HostFiles {
    enum class Fault { none, open_fails, open_throws, read_fails, read_throws };

    explicit HostFiles(const ResourceProvider& from) : provider(from) {}
    mdlrt_files_options callbacks();

    const ResourceProvider& provider;
    Fault fault = Fault::none;
    std::atomic<int> open_files = 0, releases = 0;
    std::vector<std::string> warnings;
};

/// Releases all that it made.
struct Host : HostFiles {
    explicit Host(const Scene& scene);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    mdlrt_model* load(std::string_view name);
    mdlrt_instance* create(std::string_view name);

    mdlrt_files* files = nullptr;
    mdlrt_library* library = nullptr;
    mdlrt_draw_list* list = nullptr;
    mdlrt_model* model = nullptr;  ///< The scene's model under test, if it has one; and an instance of it.
    mdlrt_instance* instance = nullptr;

private:
    std::vector<mdlrt_model*> models_;
    std::vector<mdlrt_instance*> instances_;
};

std::int32_t find(const mdlrt_model* model, std::int32_t table, std::string_view name);

/// A value that no call accepts for an argument of that type.
template <class T>
T spoiled() {
    if constexpr (std::is_pointer_v<T>)
        return nullptr;
    else if constexpr (std::is_same_v<T, mdlrt_text>)
        return {nullptr, 1};
    else if constexpr (std::is_floating_point_v<T>)
        return std::numeric_limits<T>::quiet_NaN();
    else if constexpr (std::is_signed_v<T>)
        return MDLRT_NONE - 1;
    else
        return std::numeric_limits<T>::max();
}

/// Spoils each argument in turn, but for those at the places in `free`, and expects a refusal. Then makes the call as
/// given, and expects it to succeed.
template <class... Arguments>
void refuses(mdlrt_status (*function)(Arguments...), std::initializer_list<int> free,
             std::type_identity_t<Arguments>... sound) {
    int place = 0;
    const auto spoil = [&](auto& argument) {
        using T = std::remove_reference_t<decltype(argument)>;
        if (std::find(free.begin(), free.end(), place++) != free.end()) return;
        const T kept = std::exchange(argument, spoiled<T>());
        bool refused = function(sound...) == MDLRT_ERROR_INVALID_ARGUMENT;
        if constexpr (std::is_same_v<T, std::int32_t>) {
            argument = std::numeric_limits<T>::max();
            refused = refused && function(sound...) == MDLRT_ERROR_INVALID_ARGUMENT;
        }
        if (!refused) throw std::runtime_error{"argument " + std::to_string(place - 1) + " is not refused"};
        argument = kept;
    };
    (spoil(sound), ...);
    ok(function(sound...));
}

}  // namespace mdlrt::test
