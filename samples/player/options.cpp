#include "player/options.hpp"

#include <mdlrt/loader/names.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>

namespace mdlrt::player {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    Number number{};
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size() || !std::isfinite(number)) return {};
    return number;
}

std::pair<std::string_view, std::string_view> split(std::string_view text, std::string_view separators) {
    const std::size_t at = text.find_first_of(separators);
    return {text.substr(0, at), at == std::string_view::npos ? std::string_view{} : text.substr(at + 1)};
}

[[noreturn]] void reject(const std::string& flag, std::string_view expected, std::string_view given) {
    throw CLI::ValidationError{flag, fmt::format("expected {}, not '{}'", expected, given)};
}

Setting parse_setting(const std::string& flag, std::string_view text) {
    const auto [name, rest] = split(text, "=");
    const std::optional<float> value = parse_number<float>(rest);
    if (name.empty() || !value) reject(flag, "NAME=NUMBER", text);
    return {std::string{name}, *value};
}

Attachment parse_attachment(std::string_view text) {
    const auto [hook, rest] = split(text, "=");
    // A colon before a slash belongs to the path, as in C:\mods\hat.mdl.
    const std::size_t last = rest.find_last_of(":/\\");
    const bool has_clip = last != std::string_view::npos && rest[last] == ':';
    const std::string_view model = has_clip ? rest.substr(0, last) : rest;
    if (hook.empty() || model.empty()) reject("--attach", "HOOK=MODEL or HOOK=MODEL:CLIP", text);
    return {std::string{hook}, std::string{model}, std::string{has_clip ? rest.substr(last + 1) : ""}};
}

glm::ivec2 parse_size(std::string_view text) {
    const auto [width, height] = split(text, "xX");
    const glm::ivec2 size{parse_number<int>(width).value_or(0), parse_number<int>(height).value_or(0)};
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > 8192)
        reject("--size", "WIDTHxHEIGHT, each from 1 to 8192", text);
    return size;
}

Stunt parse_stunt(std::string_view text) {
    const auto [model, body] = split(text, "=");
    if (model.empty() || body.empty() || body == creature_prefix)
        reject("--stunt", "STUNT=MODEL or STUNT=creature:ROW", text);
    return {std::string{model}, std::string{body}};
}

glm::vec2 parse_light(std::string_view text) {
    const std::optional<glm::vec3> angles = parse_point(fmt::format("{},0", text));
    if (!angles || std::abs(angles->x) > 360.0F || std::abs(angles->y) > 90.0F)
        reject("--light", "YAW,PITCH in degrees, up to 360 and 90 either way", text);
    return glm::vec2{*angles};
}

const char* name_in(const char* choice) {
    return choice;
}
template <class Value>
const char* name_in(const std::pair<const char*, Value>& choice) {
    return choice.first;
}

template <class Choices>
const auto& parse_choice(const std::string& flag, const Choices& choices, std::string_view text) {
    std::string names;
    for (const auto& choice : choices) {
        if (same_name(name_in(choice), text)) return choice;
        names += fmt::format("{}{}", names.empty() ? "" : &choice == &choices.back() ? " or " : ", ", name_in(choice));
    }
    reject(flag, names, text);
}

/// Declares flags under one heading of the help.
struct Group {
    CLI::App& app;
    std::string heading;

    CLI::Option* text(const std::string& flag, const char* type, std::string& target, const char* help) const {
        return app.add_option(flag, target, help)->type_name(type)->group(heading);
    }
    /// Calls `take` with the value of each use of the flag.
    CLI::Option* each(const std::string& flag, const char* type, std::function<void(const std::string&)> take,
                      const char* help) const {
        const auto take_all = [take = std::move(take)](const std::vector<std::string>& values) {
            std::for_each(values.begin(), values.end(), take);
            return true;
        };
        return app.add_option(flag, CLI::callback_t{take_all}, help)->type_name(type)->take_all()->group(heading);
    }
    CLI::Option* flag(const std::string& name, bool& target, const char* help) const {
        return app.add_flag(name, target, help)->group(heading);
    }
    /// Declares --NAME and --no-NAME.
    void toggle(const std::string& name, std::optional<bool>& target, const char* on, const char* off) const {
        app.add_flag_callback(
               "--" + name, [&target] { target = true; }, on)
            ->group(heading);
        app.add_flag_callback(
               "--no-" + name, [&target] { target = false; }, off)
            ->group(heading);
    }
    template <class Target, class Number>
    void number(const std::string& flag, const char* type, Target& target, Number low, Number high,
                const char* help) const {
        const auto take = [=, &target](const std::string& given) {
            const std::optional<Number> value = parse_number<Number>(given);
            if (!value || *value < low || *value > high)
                reject(flag, fmt::format("a number from {} to {}", low, high), given);
            target = *value;
        };
        each(flag, type, take, help);
    }
    void settings(const std::string& flag, std::vector<Setting>& target, const char* help) const {
        each(
            flag, "NAME=VALUE",
            [flag, &target](const std::string& given) { target.push_back(parse_setting(flag, given)); }, help);
    }
};

void declare_files(const Group& group, Options& options) {
    const auto add_game = [&](const std::string& path) { options.game.games.push_back(path); };
    group.each("--game", "GAME", add_game, "Mount a path, kotor, kotor2, steam:APPID or a game's name; the first wins");
    group.text("--module", "NAME", options.game.module, "KotOR: the module to mount with an install");
    group.text("--supermodel", "NAME", options.setup.supermodel, "KotOR: try another supermodel");
}

void declare_pose(const Group& group, Setup& setup) {
    const auto add_overlay = [&](const std::string& clip) { setup.overlays.push_back(clip); };
    const auto add_attachment = [&](const std::string& text) { setup.attachments.push_back(parse_attachment(text)); };
    CLI::Option* const clip = group.text("--anim", "CLIP", setup.clip, "Play this clip");
    group.flag("--rest", setup.rest, "Show the rest pose, and not the clip that the model opens in")->excludes(clip);
    group.number("--time", "SECONDS", setup.time, 0.0F, 3600.0F, "Show the clip this far in, paused");
    group.each("--overlay", "CLIP", add_overlay, "Play this clip on top; repeatable");
    group.each("--attach", "HOOK=MODEL[:CLIP]", add_attachment, "Hang a model on a hook; repeatable");
    group.number("--lod", "N", setup.lod, 0, 7, "Force a level of detail; 0 is the finest");
    group.settings("--param", setup.parameters, "Source: set a pose parameter; repeatable");
    group.settings("--flex", setup.flexes, "Source: set a flex controller; repeatable");
    group.number("--body", "N", setup.body, 0, std::numeric_limits<int>::max(),
                 "Source: choose the body groups; mdlrt info shows how to sum N");
    group.number("--skin", "N", setup.skin, 0, 65535, "Source: choose the skin family");
}

void declare_dress(const Group& group, Setup& setup) {
    group.text("--creature", "ROW", setup.creature, "KotOR: build a row of appearance.2da, by number or label")
        ->excludes("MODEL")
        ->excludes("--supermodel");
    group.text("--armour,--armor", "LETTER|ROW", setup.outfit.armour, "Its body's letter, or a row of baseitems.2da");
    group.number("--variation", "N", setup.outfit.variation, 1, last_variation, "Its armour's texture (default 1)");
    group.number("--alignment", "N", setup.outfit.alignment, 0, lightest_alignment,
                 "From 0, dark, to 100 (default 50)");
    group.text("--texture", "NAME", setup.texture, "Replace the model's base textures");
    group.text("--envmap", "NAME", setup.environment_map, "Replace its environment map");
    group.text("--lip", "NAME", setup.lip, "KotOR: speak this .lip");
}

void declare_cutscene(const Group& group, Setup& setup) {
    const auto add_stunt = [&](const std::string& text) { setup.stunts.push_back(parse_stunt(text)); };
    group.text("--camera-model", "MODEL", setup.camera_model, "Look through this camera, and play its shots");
    group.each("--stunt", "STUNT=BODY", add_stunt, "Let a model or creature:ROW play a stunt model; repeatable");
}

void declare_look(const Group& group, Look& look) {
    static constexpr std::array<std::pair<const char*, bool>, 3> markings{
        {{"marked", true}, {"grey", false}, {"gray", false}}};
    const auto place_light = [&](const std::string& text) { look.light = parse_light(text); };
    const auto mark = [&](const std::string& text) {
        look.marks_missing = parse_choice("--missing", markings, text).second;
    };
    const auto colour = [&](const std::string& text) {
        look.surface = parse_choice("--view", surface_names, text).second;
    };
    group.toggle("ground", look.ground, "Put a ground under the model, as a window does", "Leave it out");
    group.toggle("shadows", look.shadows, "Cast shadows, as a window does", "Cast none");
    group.each("--light", "YAW,PITCH", place_light, "Fix the sun there; by default it follows the camera");
    group.number("--brightness", "B", look.brightness, 0.0F, brightest_light,
                 "Of the sun and the ambient light (default 1)");
    group.each("--missing", "marked|grey", mark, "How to draw a missing material or texture (default marked)");
    group.each("--view", "NAME", colour, "Colour surfaces by: shaded, uv, normal-map or weights");
}

void declare_view(const Group& group, Options& options) {
    Framing& framing = options.framing;
    const auto show = [&](const std::string& name) {
        options.guides.*parse_choice("--show", guide_names, name).second = true;
    };
    group.number("--distance", "D", framing.distance, 0.001F, 1e7F, "From the camera to what it looks at");
    group.number("--yaw", "DEGREES", framing.yaw, -360.0F, 360.0F, "Round from the model's front (default 25)");
    group.number("--pitch", "DEGREES", framing.pitch, -90.0F, 90.0F, "Up from level (default 10)");
    group.text("--look-at", "NODE|X,Y,Z", framing.look_at, "Centre the view here");
    CLI::Option* const node = group.text("--camera", "NODE", framing.camera, "Look through a camera node or a hook");
    group.flag("--first-person", framing.first_person, "Look from the origin, as at a view model")->excludes(node);
    group.number("--fov", "DEGREES", framing.fov, narrowest_fov, widest_fov, "The vertical field of view");
    group.text("--gaze", "camera|NODE|X,Y,Z", framing.gaze, "Turn the head (KotOR) or the eyes (Source) to a point");
    group
        .each("--show", "GUIDE,...", show,
              "grid, skeleton, wireframe, normals, bounds, hitboxes, aabb, collision, walkmesh")
        ->delimiter(',');
}

void declare_output(const Group& group, Options& options) {
    const auto resize = [&](const std::string& text) { options.size = parse_size(text); };
    const auto add_tab = [&](const std::string& name) {
        options.tabs.emplace_back(parse_choice("--tab", tab_names, name));
    };
    const auto save_to = [&](const std::string& path) {
        if (path.empty()) reject("--screenshot", "a file's path", path);
        options.screenshot = path;
    };
    group.each("--size", "WxH", resize, "Of the window or picture (default 1280x720)");
    CLI::Option* const screenshot =
        group.each("--screenshot", "OUT.png", save_to, "Save a picture and exit; needs no display");
    group.flag("--panels", options.panels, "Keep the panels in the picture")->needs(screenshot);
    group.flag("--force", options.force, "Let the picture replace any file but an input")->needs(screenshot);
    group.each("--tab", "NAME", add_tab, "Bring a panel to the front, such as materials; repeatable");
    group.number("--samples", "N", options.samples, 0, 16, "Multisampling (default 4); 0 is much faster without a GPU");
    group.number("--ui-scale", "N", options.ui_scale, 1, 4, "Magnify the panels (default: by the window's size)");
    group.number("--crowd", "N", options.setup.crowd, 1, 100000, "Show this many copies of the model");
    group.number("--threads", "N", options.threads, 1, 1024, "Share a crowd among this many (default: one a core)");
    group.number("--frames", "K", options.frames, 1, 1000000, "Time this many frames, print the result and exit");
}

}  // namespace

std::vector<std::string> Setup::files() const {
    std::vector<std::string> names{model, camera_model, texture, environment_map, lip};
    for (const Attachment& attachment : attachments)
        names.push_back(attachment.model);
    for (const Stunt& stunt : stunts)
        names.insert(names.end(), {stunt.model, stunt.body});
    return names;
}

std::optional<glm::vec3> parse_point(std::string_view text) {
    glm::vec3 point{0.0F};
    for (int axis = 0; axis < 3; ++axis) {
        const auto [part, rest] = axis < 2 ? split(text, ",") : std::pair{text, std::string_view{}};
        const auto value = parse_number<float>(part.substr(std::min(part.find_first_not_of(' '), part.size())));
        if (!value) return {};
        point[axis] = *value;
        text = rest;
    }
    return point;
}

std::variant<Options, int> parse_options(int argc, const char* const* argv) {
    Options options;
    CLI::App app{"Shows and plays KotOR and Source .mdl models.", "mdlrt-player"};
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "mdlrt-player " MDLRT_VERSION);
    std::string footer = "In the window:";
    for (const auto& key : key_help)
        footer += fmt::format("\n  {:<30}{}", key.first, key.second);
    app.footer(footer);
    app.get_formatter()->column_width(32);
    app.add_option("MODEL", options.setup.model,
                   "A path or a resource name, or a KotOR area's .lyt or walkmesh; by default the sample")
        ->type_name("");
    declare_files({app, "Files"}, options);
    declare_pose({app, "Pose"}, options.setup);
    declare_dress({app, "Creatures and textures"}, options.setup);
    declare_cutscene({app, "KotOR cutscenes, with MODEL as the area"}, options.setup);
    declare_view({app, "View"}, options);
    declare_look({app, "Light and colour"}, options.look);
    declare_output({app, "Output"}, options);
    try {
        app.parse(argc, argv);
        for (const char* const flag : {"--armour", "--variation", "--alignment"}) {
            if (app.count(flag) != 0 && options.setup.creature.empty() && options.setup.stunts.empty())
                throw CLI::RequiresError{flag, "--creature"};
        }
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "error: {}\nRun with --help for the options.\n", printable(error.what()));
        return 2;
    }
    return options;
}

}  // namespace mdlrt::player
