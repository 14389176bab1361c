#include "common/console.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace mdlrt::samples {

#ifdef _WIN32

namespace {

HANDLE handle_of(std::FILE* stream) {
    const int descriptor = _fileno(stream);
    return descriptor < 0 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

bool leads_somewhere(std::FILE* stream) {
    return GetFileType(handle_of(stream)) != FILE_TYPE_UNKNOWN;
}

void reopen(std::FILE* stream, const char* device) {
#if defined(__MINGW32__) && !defined(_UCRT)
    if (stream->_file < 0) stream->_file = _open("NUL", _O_WRONLY);  // Wine reopens only what has a descriptor.
#endif
    std::freopen(device, "w+", stream);  // A console tells its mode only to a stream that can read.
}

}  // namespace

// A program with a window has no console of its own, and borrows that of the terminal which started it, if one did.
// A stream that the user has sent to a file or a pipe stays there.
bool open_console() {
    const bool has_output = leads_somewhere(stdout), has_error = leads_somewhere(stderr);
    const bool borrowed = !(has_output && has_error) && AttachConsole(ATTACH_PARENT_PROCESS) != FALSE;
    const char* const device = borrowed ? "CONOUT$" : "NUL";
    if (!has_output) reopen(stdout, device);
    if (!has_error) reopen(stderr, device);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    _setmode(_fileno(stdout), _O_BINARY);  // A report that is kept in a file has the same bytes on every system.
    return has_error || borrowed;
}

bool enable_escape_codes(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != FALSE &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
}

#else

bool open_console() {
    return true;
}

bool enable_escape_codes(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

#endif

}  // namespace mdlrt::samples
