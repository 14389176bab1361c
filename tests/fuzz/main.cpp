// fuzz --target=NAME [libFuzzer's arguments]. With --list, it prints the targets' names.
#include "fuzz/targets.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

namespace {
const mdlrt::test::FuzzTarget* chosen = nullptr;
}

// libFuzzer leaves alone the arguments that start with two dashes.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    for (const std::string_view argument : std::span{*argv, *argv + *argc}) {
        for (const mdlrt::test::FuzzTarget& target : mdlrt::test::fuzz_targets()) {
            if (argument == "--list") fmt::print("{}\n", target.name);
            if (argument == fmt::format("--target={}", target.name)) chosen = &target;
        }
        if (argument == "--list") std::exit(0);
    }
    if (chosen != nullptr) return 0;
    fmt::print(stderr, "Choose a target with --target=NAME; --list prints the names.\n");
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run({reinterpret_cast<const char*>(data), size});
    return 0;
}
