#include "cli/json.hpp"

#include <fmt/format.h>

namespace mdlrt::cli {

void print_json(const Json& value) {
    fmt::print("{}\n", value.dump(1, ' ', true, Json::error_handler_t::replace));
}

}  // namespace mdlrt::cli
