#include "cli/commands.hpp"
#include "common/output.hpp"
#include "convert/odyssey_room.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/text.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

/// The game's models as they will be once the output is among them. Nothing else, since textures take long to check.
class WithCompiled final : public ResourceProvider {
public:
    static constexpr std::string_view mdl_name = "the output.mdl", mdx_name = "the output.mdx";

    WithCompiled(const ResourceProvider& game, const odyssey::WrittenModel& binary) : game_(game), binary_(binary) {}

    [[nodiscard]] Result<ResourcePtr> open(std::string_view name) const override {
        if (name == mdl_name) return std::make_unique<MemoryResource>(mdl_name, binary_.mdl);
        if (name == mdx_name) return std::make_unique<MemoryResource>(mdx_name, binary_.mdx);
        if (name.ends_with(".mdl") || name.ends_with(".mdx")) return game_.open(name);
        return fail(ErrorCode::not_found, std::string{name}, "not found");
    }

private:
    const ResourceProvider& game_;
    const odyssey::WrittenModel& binary_;
};

/// Passes on what `check` would say of the output, where that may crash the game.
void warn_of_crashes(Session& session, const std::string& output, const odyssey::WrittenModel& binary) {
    const WithCompiled files{session.files(), binary};
    const Library library{files};
    for (const Finding& finding : library.check(need(ModelFiles::find(files, WithCompiled::mdl_name)))) {
        if (finding.severity == Severity::error || is_of(finding, detail::Rule::detonate_ignored) ||
            is_of(finding, detail::Rule::foreign_controller))
            session.load_options().warn({finding.rule, output, finding.message, finding.node});
    }
}

/// A flag decides, or else the install. 0 if neither does.
int chosen_game(const CompileArguments& arguments, Session& session) {
    const int flag = arguments.k2 ? 2 : (arguments.k1 ? 1 : 0), install = session.files().kotor_version();
    if (flag != 0 && install != 0 && flag != install) {
        detail::warn(
            session.load_options().on_warning, detail::Rule::wrong_game, arguments.output,
            fmt::format("--k{} was given, but --game is KotOR {}, which would misread its meshes", flag, install));
    }
    return flag != 0 ? flag : install;
}

bool has_links(const Arena& arena, const Resource& wok) {
    const Result<odyssey::Walkmesh> mesh = odyssey::Walkmesh::load(arena, wok);
    return mesh && std::any_of(mesh->open_edges().begin(), mesh->open_edges().end(),
                               [](const odyssey::OpenEdge& edge) { return edge.room >= 0; });
}

std::vector<std::byte> make_walkmesh(const std::string& origin, std::string_view text,
                                     const odyssey::WrittenModel& binary, const std::filesystem::path& output,
                                     const LoadOptions& options) {
    const Arena arena = need(Arena::create());
    const odyssey::RoomDesc room = need(odyssey::parse_text(origin, text)).room;
    const LoadOptions naming_text{options.limits, [&](Warning warning) {
                                      warning.file = origin;
                                      options.warn(warning);
                                  }};
    std::vector<std::byte> wok =
        convert::room_walkmesh(need(odyssey::Image::load(arena, origin, binary.mdl, binary.mdx)), room, naming_text);
    const Result<ResourcePtr> old = open_file(output);
    if (old && room.walkmesh.empty() && room.links.empty() && has_links(arena, **old)) {
        detail::warn(naming_text.on_warning, detail::Rule::room_walkmesh, {},
                     fmt::format("it has no roomlinks, so those of the old {} are lost", path_to_utf8(output)));
    }
    return wok;
}

void warn_of_stale_walkmesh(const std::string& origin, std::string_view text, const odyssey::WrittenModel& binary,
                            const LoadOptions& options) {
    const Arena arena = need(Arena::create());
    const Result<odyssey::Image> image = odyssey::Image::load(arena, origin, binary.mdl, binary.mdx);
    if (!image || convert::room_node(*image) == nullptr) return;
    if (convert::has_stale_walkmesh(*image, need(odyssey::parse_text(origin, text)).room))
        detail::warn(options.on_warning, detail::Rule::room_walkmesh, origin,
                     "the walkmesh was edited, but the game walks on the .wok; give --walkmesh to write one");
}

}  // namespace

int run_compile(const CompileArguments& arguments) {
    const samples::Output mdl{path_from_utf8(arguments.output), samples::FileKind::odyssey_model, arguments.force};
    const samples::Output mdx{std::filesystem::path{mdl.path}.replace_extension(".mdx"), samples::FileKind::mdx,
                              arguments.force};
    const samples::Output wok{std::filesystem::path{mdl.path}.replace_extension(".wok"), samples::FileKind::walkmesh,
                              arguments.force};
    if (!same_name(path_to_utf8(mdl.path.extension()), ".mdl"))
        throw Error{ErrorCode::invalid_argument, arguments.output, "the output's name must end in .mdl"};

    const auto session = need(Session::start(arguments.game, arguments.input));
    const ModelFiles files = need(session->locate(arguments.input));
    need(check_output(mdl, session->inputs()));
    need(check_output(mdx, session->inputs()));
    if (arguments.walkmesh) need(check_output(wok, session->inputs()));
    const std::string origin{files.mdl().origin()};
    if (!need(identify(files.mdl())).text)
        throw Error{ErrorCode::unsupported, origin, "not text: it is already a binary model"};
    const std::vector<std::byte> bytes = need(files.mdl().read_all(session->load_options().limits.file_bytes));
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    const int game = chosen_game(arguments, *session);
    const odyssey::WrittenModel binary =
        need(odyssey::compile_text(origin, text,
                                   {.game = game == 2 ? odyssey::Game::k2 : odyssey::Game::k1,
                                    .files = &session->provider(),
                                    .load = session->load_options(),
                                    .force_game = game != 0}));
    warn_of_crashes(*session, arguments.output, binary);

    std::vector<samples::FilledOutput> outputs{{mdx, binary.mdx}, {mdl, binary.mdl}};
    std::vector<std::byte> walkmesh;
    if (arguments.walkmesh) {
        walkmesh = make_walkmesh(origin, text, binary, wok.path, session->load_options());
        outputs.push_back({wok, walkmesh});
    } else {
        warn_of_stale_walkmesh(origin, text, binary, session->load_options());
    }
    need(write_outputs(outputs, session->inputs()));
    fmt::print("wrote {} ({} bytes) and {} ({} bytes) for KotOR {}\n", printable(arguments.output), binary.mdl.size(),
               printable(path_to_utf8(mdx.path)), binary.mdx.size(), binary.game == odyssey::Game::k2 ? 2 : 1);
    if (arguments.walkmesh) fmt::print("wrote {} ({} bytes)\n", printable(path_to_utf8(wok.path)), walkmesh.size());
    return 0;
}

}  // namespace mdlrt::cli
