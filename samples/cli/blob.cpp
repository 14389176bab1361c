#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

#include <fstream>

namespace mdlrt::cli {

int run_blob(const BlobArguments& arguments) {
    const auto session = need(Session::start(arguments.target.game, arguments.target.model));
    const ModelFiles files = need(session->locate(arguments.target.model));
    const auto image = need(odyssey::Image::load(need(Arena::create()), files, session->load_options()));

    const std::span<const std::byte> content = image.content();
    std::ofstream out{path_from_utf8(arguments.output), std::ios::binary};
    out.write(reinterpret_cast<const char*>(content.data()), std::ssize(content));
    if (!out.flush()) throw Error{ErrorCode::io, arguments.output, "could not be written"};
    print_json({{"base", reinterpret_cast<std::uintptr_t>(content.data())}, {"size", content.size()}});
    return 0;
}

}  // namespace mdlrt::cli
