// Each output is first written whole as a draft in its own folder, and is then renamed over the old file. Signals are
// held back while drafts exist, so that the program always lives to rename or remove them.
#include "common/output.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <list>
#include <random>
#include <utility>

namespace mdlrt::samples {
namespace {

namespace fs = std::filesystem;

std::atomic<int> held_signal{0};

/// While it lives, a request to end the program is only noted. It takes effect afterwards.
class HeldSignals {
public:
    HeldSignals() {
        const Handler note = [](int number) { held_signal = number; };
        replace(SIGINT, note);
        replace(SIGTERM, note);
#ifndef _WIN32
        replace(SIGHUP, note);
        replace(SIGQUIT, note);
        replace(SIGXFSZ, SIG_IGN);  // Passing the limit on a file's size is then a failed write like any other.
#endif
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() {
        for (const auto& [number, handler] : replaced_)
            std::signal(number, handler);
        if (const int number = held_signal.exchange(0)) std::raise(number);
    }

    [[nodiscard]] bool interrupted() const {
        return held_signal != 0;
    }

private:
    using Handler = void (*)(int);

    void replace(int number, Handler handler) {
        replaced_.emplace_back(number, std::signal(number, handler));
        if (replaced_.back().second == SIG_IGN) std::signal(number, SIG_IGN);  // As under nohup.
    }

    std::vector<std::pair<int, Handler>> replaced_;
};

tl::unexpected<Error> cannot_write(const Output& output, std::error_code fault) {
    const bool lacks_folder = fault == std::errc::no_such_file_or_directory;
    return fail(ErrorCode::io, path_to_utf8(output.path),
                "could not be written: " + (lacks_folder ? "its folder does not exist" : fault.message()));
}

std::error_code write_bytes(const fs::path& path, std::span<const std::byte> bytes) {
    errno = 0;
    std::ofstream out{path, std::ios::binary | std::ios::app};
    out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    out.close();
    return out ? std::error_code{} : std::error_code{errno != 0 ? errno : EIO, std::generic_category()};
}

/// Where an output really goes.
struct Destination {
    fs::path path;
    bool stream = false;  ///< A device, a pipe or a file that the shell has opened: it cannot be replaced.
};

Result<Destination> destination_of(const Output& output) {
    std::error_code fault;
    const fs::file_status status = fs::status(output.path, fault);
    if (!fs::status_known(status)) return cannot_write(output, fault);  // As for a loop of links.
    if (fs::is_directory(status)) return cannot_write(output, make_error_code(std::errc::is_a_directory));
    if (fs::is_other(status)) return Destination{output.path, true};

    // Links are followed one at a time, since the last may lead to a file that is not there yet.
    for (fs::path path = output.path;; path = path.parent_path() / fs::read_symlink(path, fault)) {
        if (fs::equivalent(path.parent_path(), "/dev/fd", fault)) return Destination{output.path, true};
        if (!fs::is_symlink(path, fault)) return Destination{path};
    }
}

/// A new file that waits beside its destination. Whatever is left under its spare names goes with it.
class Draft {
public:
    Draft(const Output& output, const fs::path& destination)
        : output_(output), destination_(destination), new_(spare_name()), old_(spare_name()) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code absent;
        fs::remove(new_, absent);
        fs::remove(old_, absent);
    }

    [[nodiscard]] Result<void> write(std::span<const std::byte> bytes) const {
        if (const std::error_code fault = write_bytes(new_, bytes)) return cannot_write(output_, fault);
        std::error_code ignored;
        if (const fs::file_status old = fs::status(destination_, ignored); fs::exists(old))
            fs::permissions(new_, old.permissions(), ignored);
        return {};
    }

    /// With `keep_old`, the old file is set aside for `undo`, even if this fails.
    [[nodiscard]] Result<void> take_place(bool keep_old) {
        std::error_code fault;
        if (keep_old && fs::exists(destination_, fault)) fs::rename(destination_, old_, fault);
        if (!fault) fs::rename(new_, destination_, fault);
        if (fault) return cannot_write(output_, fault);
        placed_ = true;
        return {};
    }

    void undo() {
        std::error_code fault;
        if (fs::exists(old_, fault))
            fs::rename(std::exchange(old_, {}), destination_, fault);  // If even this fails, the old bytes are kept.
        else if (placed_)
            fs::remove(destination_, fault);
    }

private:
    [[nodiscard]] fs::path spare_name() const {
        std::random_device random;
        return destination_.parent_path() / fmt::format("mdlrt-{:08x}{:08x}.part", random(), random());
    }

    const Output& output_;
    fs::path destination_, new_, old_;
    bool placed_ = false;
};

Result<void> check_replacing(const Output& output, const Destination& destination, const Inputs& inputs) {
    std::error_code absent;
    const fs::file_status status = fs::status(destination.path, absent);
    if (!fs::is_regular_file(status)) return {};
    const auto refuse = [&](std::string_view what, std::string_view remedy = "to replace it, give --force") {
        return fail(ErrorCode::invalid_argument, path_to_utf8(output.path),
                    fmt::format("not written, because it is {}; {}", what, remedy));
    };

    const std::optional<std::string> owner = inputs.owner_of(destination.path);
    if (!owner && inputs.holds(destination.path)) return refuse("an input of this command", "choose another name");
    if (output.force) return {};
    if (owner) return refuse("a companion of " + *owner);
    if (destination.stream) return {};

    // A text model is somebody's source, even if an earlier run wrote it.
    const Recognised old = recognise(destination.path);
    if (old.kind == FileKind::text_model || (old.kind != output.kind && old.kind != FileKind::unrecognised))
        return refuse(old.description);
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) return refuse("read-only");
    return {};
}

Result<Destination> checked_destination(const Output& output, const Inputs& inputs) {
    return destination_of(output).and_then([&](const Destination& destination) {
        return check_replacing(output, destination, inputs).map([&] { return destination; });
    });
}

Result<void> write_stream(const FilledOutput& filled) {
    // Opened a second time, a file behind standard output would be written at two positions.
    std::error_code fault;
    if (!fs::equivalent(filled.output.path, "/dev/stdout", fault))
        fault = write_bytes(filled.output.path, filled.bytes);
    else if (std::fwrite(filled.bytes.data(), 1, filled.bytes.size(), stdout) != filled.bytes.size() ||
             std::fflush(stdout) != 0)
        fault = {errno, std::generic_category()};
    if (fault) return cannot_write(filled.output, fault);
    return {};
}

Result<void> replace_files(std::span<const std::pair<const FilledOutput*, fs::path>> files) {
    const HeldSignals signals;
    std::list<Draft> drafts;
    for (const auto& [filled, destination] : files) {
        if (Result<void> written = drafts.emplace_back(filled->output, destination).write(filled->bytes); !written)
            return written;
        if (signals.interrupted()) return cannot_write(filled->output, make_error_code(std::errc::interrupted));
    }
    for (Draft& draft : drafts) {
        Result<void> placed = draft.take_place(&draft != &drafts.back());
        if (placed) continue;
        for (Draft& each : drafts)
            each.undo();
        return placed;
    }
    return {};
}

}  // namespace

Result<void> check_output(const Output& output, const Inputs& inputs) {
    return checked_destination(output, inputs).and_then([&](const Destination& destination) -> Result<void> {
        if (destination.stream) return {};
        const HeldSignals signals;
        return Draft{output, destination.path}.write({});  // Only trying shows whether the folder takes a file.
    });
}

Result<void> write_outputs(std::span<const FilledOutput> outputs, const Inputs& inputs) {
    std::vector<const FilledOutput*> streams;
    std::vector<std::pair<const FilledOutput*, fs::path>> files;
    for (const FilledOutput& filled : outputs) {
        const Result<Destination> destination = checked_destination(filled.output, inputs);
        if (!destination) return tl::unexpected{destination.error()};
        if (destination->stream)
            streams.push_back(&filled);
        else
            files.emplace_back(&filled, destination->path);
    }
    // A pipe can wait for ever or end the program, so streams go before there is any draft.
    for (const FilledOutput* const filled : streams)
        if (Result<void> written = write_stream(*filled); !written) return written;
    return replace_files(files);
}

Result<void> write_output(const Output& output, std::span<const std::byte> bytes, const Inputs& inputs) {
    const FilledOutput only[]{{output, bytes}};
    return write_outputs(only, inputs);
}

}  // namespace mdlrt::samples
