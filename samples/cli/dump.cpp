#include "cli/dump.hpp"

namespace mdlrt::cli {

int run_dump(const ModelArguments& arguments) {
    const auto session = need(Session::start(arguments.game, arguments.model));
    const ModelFiles files = need(session->locate(arguments.model));
    const auto dump = need(identify(files.mdl())).format == Format::odyssey ? dump_odyssey : dump_source;
    print_json(dump(need(Arena::create()), files, session->load_options()));
    return 0;
}

}  // namespace mdlrt::cli
