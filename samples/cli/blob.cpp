#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "common/output.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

namespace mdlrt::cli {

int run_blob(const BlobArguments& arguments) {
    const auto session = need(Session::start(arguments.target.game, arguments.target.model));
    const ModelFiles files = need(session->locate(arguments.target.model));
    const samples::Output output{path_from_utf8(arguments.output), samples::FileKind::blob, arguments.force};
    need(check_output(output, session->inputs()));
    const auto image = need(odyssey::Image::load(need(Arena::create()), files, session->load_options()));

    const std::span<const std::byte> content = image.content();
    need(write_output(output, content, session->inputs()));
    print_json({{"base", reinterpret_cast<std::uintptr_t>(content.data())}, {"size", content.size()}});
    return 0;
}

}  // namespace mdlrt::cli
