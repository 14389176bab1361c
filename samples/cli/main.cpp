#include "cli/options/options.hpp"
#include "common/arguments.hpp"
#include "common/console.hpp"

#include <mdlrt/loader/result.hpp>

#include <fmt/format.h>

int main(int argc, char** argv) {
    using namespace mdlrt;
    samples::open_console();
    cli::Invocation invocation;
    try {
        invocation = cli::parse_options(samples::utf8_arguments(argc, argv));
        const int status = invocation.run();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw Error{ErrorCode::io, "standard output", "could not be written"};
        return status;
    } catch (const Error& error) {
        fmt::print(stderr, "error: {}\n", to_string(error));
    } catch (const std::exception& exception) {
        fmt::print(stderr, "error: {}\n", to_string(Error{ErrorCode::io, {}, exception.what()}));
    }
    return invocation.refusal;
}
