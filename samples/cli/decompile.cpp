#include "cli/commands.hpp"
#include "common/output.hpp"
#include "convert/odyssey_decompile.hpp"
#include "convert/odyssey_room.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

/// A damaged .wok costs the text its links, not its model.
odyssey::RoomDesc room_of(Session& session, const ModelFiles& files, const odyssey::Image& image) {
    const Result<ResourcePtr> wok = files.companion(".wok");
    if (!wok && wok.error().code == ErrorCode::not_found) return {};
    try {
        if (!wok) throw Error{wok.error()};
        session.inputs().add((*wok)->origin());
        return convert::describe_room(image, **wok, session.load_options());
    } catch (const Error& error) {
        detail::warn(session.load_options().on_warning, detail::Rule::bad_walkmesh, {},
                     "the room's links are left out: " + to_string(error));
        return {};
    }
}

}  // namespace

int run_decompile(const DecompileArguments& arguments) {
    const samples::Output output{path_from_utf8(arguments.output), samples::FileKind::text_model, arguments.force};
    const auto session = need(Session::start(arguments.game, arguments.input));
    const ModelFiles files = need(session->locate(arguments.input));
    need(check_output(output, session->inputs()));
    const std::string origin{files.mdl().origin()};
    const Signature signature = need(identify(files.mdl()));
    if (signature.format != Format::odyssey)
        throw Error{ErrorCode::unsupported, origin, "only Odyssey models have a text form"};
    if (signature.text) throw Error{ErrorCode::unsupported, origin, "it is already a text model"};

    const Arena arena = need(Arena::create());
    const odyssey::Image image = need(odyssey::Image::load(arena, files, session->load_options()));
    const odyssey::RoomDesc room = room_of(*session, files, image);
    std::string text;
    try {
        text = convert::decompile(image, room, session->load_options());
    } catch (Error& error) {
        error.file = origin;
        throw;
    }
    if (const auto again = odyssey::compile_text(arguments.output, text); !again)
        detail::warn(session->load_options().on_warning, detail::Rule::load, {},
                     "the text must be mended before it compiles: " + to_string(again.error()));

    need(write_output(output, std::as_bytes(std::span{text}), session->inputs()));
    fmt::print("wrote {} ({} bytes){}\n", printable(arguments.output), text.size(),
               room.walkmesh.empty() ? ""
                                     : fmt::format(", with the room's walkmesh and its {} links", room.links.size()));
    return 0;
}

}  // namespace mdlrt::cli
