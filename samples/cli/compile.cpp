#include "cli/commands.hpp"
#include "common/output.hpp"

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
        if (finding.severity == Severity::error || finding.rule == "detonate-ignored" ||
            finding.rule == "foreign-controller")
            session.load_options().warn({finding.rule, output, finding.message, finding.node});
    }
}

/// A flag decides, or else the install. 0 if neither does.
int chosen_game(const CompileArguments& arguments, Session& session) {
    const int flag = arguments.k2 ? 2 : (arguments.k1 ? 1 : 0), install = session.files().kotor_version();
    if (flag != 0 && install != 0 && flag != install) {
        session.load_options().warn(
            {"wrong-game", arguments.output,
             fmt::format("--k{} was given, but --game is KotOR {}, which would misread its meshes", flag, install)});
    }
    return flag != 0 ? flag : install;
}

}  // namespace

int run_compile(const CompileArguments& arguments) {
    const samples::Output mdl{path_from_utf8(arguments.output), samples::FileKind::odyssey_model, arguments.force};
    const samples::Output mdx{std::filesystem::path{mdl.path}.replace_extension(".mdx"), samples::FileKind::mdx,
                              arguments.force};
    if (!same_name(path_to_utf8(mdl.path.extension()), ".mdl"))
        throw Error{ErrorCode::invalid_argument, arguments.output, "the output's name must end in .mdl"};

    const auto session = need(Session::start(arguments.game, arguments.input));
    const ModelFiles files = need(session->locate(arguments.input));
    need(check_output(mdl, session->inputs()));
    need(check_output(mdx, session->inputs()));
    const std::string origin{files.mdl().origin()};
    if (!need(identify(files.mdl())).text)
        throw Error{ErrorCode::unsupported, origin, "not text: it is already a binary model"};
    const std::vector<std::byte> text = need(files.mdl().read_all(session->load_options().limits.file_bytes));
    const int game = chosen_game(arguments, *session);
    const odyssey::WrittenModel binary =
        need(odyssey::compile_text(origin, {reinterpret_cast<const char*>(text.data()), text.size()},
                                   {.game = game == 2 ? odyssey::Game::k2 : odyssey::Game::k1,
                                    .files = &session->provider(),
                                    .load = session->load_options()}));
    warn_of_crashes(*session, arguments.output, binary);

    const samples::FilledOutput outputs[]{{mdx, binary.mdx}, {mdl, binary.mdl}};
    need(write_outputs(outputs, session->inputs()));
    fmt::print("wrote {} ({} bytes) and {} ({} bytes) for KotOR {}\n", printable(arguments.output), binary.mdl.size(),
               printable(path_to_utf8(mdx.path)), binary.mdx.size(), game == 2 ? 2 : 1);
    return 0;
}

}  // namespace mdlrt::cli
