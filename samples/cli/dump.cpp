#include "cli/dump.hpp"

namespace mdlrt::cli {

int run_dump(const DumpArguments& arguments) {
    const auto session = need(Session::start(arguments.target.game, arguments.target.model));
    const ModelFiles files = need(session->locate(arguments.target.model));
    const bool is_odyssey = need(identify(files.mdl())).format == Format::odyssey;
    if (arguments.keys && !is_odyssey)
        throw Error{ErrorCode::unsupported, arguments.target.model,
                    "--keys is for Odyssey models; Source has no controllers"};
    const Arena arena = need(Arena::create());
    print_json(is_odyssey ? dump_odyssey(arena, files, session->load_options(), arguments.keys)
                          : dump_source(arena, files, session->load_options()));
    return 0;
}

}  // namespace mdlrt::cli
