#include "cli/commands.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/text.hpp>

#include <fmt/format.h>

#include <fstream>
#include <random>

namespace mdlrt::cli {
namespace {

namespace fs = std::filesystem;

/// A file that is written whole beside its place, and takes that place only when told to.
class PendingFile {
public:
    explicit PendingFile(const fs::path& target) : target_(target), draft_(target) {
        draft_ += fmt::format(".{:08x}.part", std::random_device{}());
    }
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        std::error_code ignored;
        fs::remove(draft_, ignored);
    }

    void write(std::span<const std::byte> bytes) const {
        std::error_code unreadable;
        if (fs::is_directory(target_, unreadable)) refuse(std::make_error_code(std::errc::is_a_directory));
        std::ofstream out{draft_, std::ios::binary};
        out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        out.close();
        if (!out) refuse({errno, std::generic_category()});
    }

    void commit() const {
        std::error_code fault;
        fs::rename(draft_, target_, fault);
        if (fault) refuse(fault);
    }

private:
    [[noreturn]] void refuse(std::error_code fault) const {
        throw Error{ErrorCode::io, path_to_utf8(target_), "could not be written: " + fault.message()};
    }

    fs::path target_, draft_;
};

void check_output(const CompileArguments& arguments, const fs::path& mdl, const fs::path& mdx) {
    if (!same_name(path_to_utf8(mdl.extension()), ".mdl"))
        throw Error{ErrorCode::invalid_argument, arguments.output, "the output's name must end in .mdl"};
    for (const fs::path& output : {mdl, mdx}) {
        std::error_code absent;
        if (fs::equivalent(path_from_utf8(arguments.input), output, absent))
            throw Error{ErrorCode::invalid_argument, path_to_utf8(output), "writing it would replace the text model"};
    }
}

}  // namespace

int run_compile(const CompileArguments& arguments) {
    const fs::path mdl_path = path_from_utf8(arguments.output);
    const fs::path mdx_path = fs::path{mdl_path}.replace_extension(".mdx");
    check_output(arguments, mdl_path, mdx_path);

    const auto session = need(Session::start(arguments.game, arguments.input));
    const ModelFiles files = need(session->locate(arguments.input));
    const std::string origin{files.mdl().origin()};
    if (!need(identify(files.mdl())).text)
        throw Error{ErrorCode::unsupported, origin, "not text: it is already a binary model"};
    const std::vector<std::byte> text = need(files.mdl().read_all(session->load_options().limits.file_bytes));
    const odyssey::WrittenModel binary =
        need(odyssey::compile_text(origin, {reinterpret_cast<const char*>(text.data()), text.size()},
                                   {.game = arguments.k2 ? odyssey::Game::k2 : odyssey::Game::k1,
                                    .files = &session->files(),
                                    .load = session->load_options()}));

    const PendingFile mdl{mdl_path}, mdx{mdx_path};
    mdl.write(binary.mdl);
    mdx.write(binary.mdx);
    mdx.commit();
    mdl.commit();
    fmt::print("wrote {} ({} bytes) and {} ({} bytes) for KotOR {}\n", printable(arguments.output), binary.mdl.size(),
               printable(path_to_utf8(mdx_path)), binary.mdx.size(), arguments.k2 ? 2 : 1);
    return 0;
}

}  // namespace mdlrt::cli
