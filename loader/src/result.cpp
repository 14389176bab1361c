#include <mdlrt/loader/result.hpp>

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt {

std::string to_string(const Error& error) {
    std::string text = error.file;
    if (error.line > 0) text += fmt::format(":{}:{}", error.line, error.column);
    if (!text.empty()) text += ": ";
    text += error.field;
    if (error.offset) text += fmt::format("{}at {:#x}", error.field.empty() ? "" : " ", *error.offset);
    if (error.offset || !error.field.empty()) text += ": ";
    return printable(text + error.message);
}

std::string to_string(const Warning& warning) {
    std::string text;
    if (!warning.file.empty()) text += warning.file + ": ";
    if (!warning.node.empty()) text += warning.node + ": ";
    return printable(text + warning.message);
}

}  // namespace mdlrt
