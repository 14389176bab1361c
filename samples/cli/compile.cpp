#include "cli/commands.hpp"
#include "common/output.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/text.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {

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
    const odyssey::WrittenModel binary =
        need(odyssey::compile_text(origin, {reinterpret_cast<const char*>(text.data()), text.size()},
                                   {.game = arguments.k2 ? odyssey::Game::k2 : odyssey::Game::k1,
                                    .files = &session->provider(),
                                    .load = session->load_options()}));

    const samples::FilledOutput outputs[]{{mdx, binary.mdx}, {mdl, binary.mdl}};
    need(write_outputs(outputs, session->inputs()));
    fmt::print("wrote {} ({} bytes) and {} ({} bytes) for KotOR {}\n", printable(arguments.output), binary.mdl.size(),
               printable(path_to_utf8(mdx.path)), binary.mdx.size(), arguments.k2 ? 2 : 1);
    return 0;
}

}  // namespace mdlrt::cli
