#include "odyssey/archives/resref.hpp"

namespace mdlrt::odyssey {
namespace {

struct ResourceType {
    std::uint32_t id;
    std::string_view extension;
};

// Sorted by id.
constexpr ResourceType types[] = {
    {0, "res"},    {1, "bmp"},    {2, "mve"},    {3, "tga"},    {4, "wav"},    {6, "plt"},    {7, "ini"},
    {8, "mp3"},    {9, "mpg"},    {10, "txt"},   {11, "wma"},   {12, "wmv"},   {13, "xmv"},   {14, "log"},
    {2000, "plh"}, {2001, "tex"}, {2002, "mdl"}, {2003, "thg"}, {2005, "fnt"}, {2007, "lua"}, {2008, "slt"},
    {2009, "nss"}, {2010, "ncs"}, {2011, "mod"}, {2012, "are"}, {2013, "set"}, {2014, "ifo"}, {2015, "bic"},
    {2016, "wok"}, {2017, "2da"}, {2018, "tlk"}, {2022, "txi"}, {2023, "git"}, {2024, "bti"}, {2025, "uti"},
    {2026, "btc"}, {2027, "utc"}, {2029, "dlg"}, {2030, "itp"}, {2031, "btt"}, {2032, "utt"}, {2033, "dds"},
    {2034, "bts"}, {2035, "uts"}, {2036, "ltr"}, {2037, "gff"}, {2038, "fac"}, {2039, "bte"}, {2040, "ute"},
    {2041, "btd"}, {2042, "utd"}, {2043, "btp"}, {2044, "utp"}, {2045, "dft"}, {2046, "gic"}, {2047, "gui"},
    {2048, "css"}, {2049, "ccs"}, {2050, "btm"}, {2051, "utm"}, {2052, "dwk"}, {2053, "pwk"}, {2054, "btg"},
    {2055, "utg"}, {2056, "jrl"}, {2057, "sav"}, {2058, "utw"}, {2059, "4pc"}, {2060, "ssf"}, {2061, "hak"},
    {2062, "nwm"}, {2063, "bik"}, {3000, "lyt"}, {3001, "vis"}, {3002, "rim"}, {3003, "pth"}, {3004, "lip"},
    {3005, "bwm"}, {3006, "txb"}, {3007, "tpc"}, {3008, "mdx"}, {3009, "rsv"}, {3010, "sig"}, {3011, "xbx"},
    {9997, "erf"}, {9998, "bif"}, {9999, "key"},
};

}  // namespace

std::string resource_name(const ResRef& resref, std::uint32_t type) {
    const auto known = std::partition_point(std::begin(types), std::end(types),
                                            [&](const ResourceType& each) { return each.id < type; });
    std::string name{resref.get()};
    name += '.';
    return known != std::end(types) && known->id == type ? name.append(known->extension) : name + std::to_string(type);
}

bool is_resource_type(std::string_view extension) noexcept {
    const auto matches = [&](const ResourceType& each) { return each.extension == extension; };
    return std::any_of(std::begin(types), std::end(types), matches);
}

std::string cut_resref(std::string_view name) {
    std::string cut{name};
    const std::size_t dot = name.rfind('.');
    const bool is_resref = dot != std::string_view::npos && name.find('/') == std::string_view::npos;
    if (is_resref && dot > sizeof(ResRef)) cut.erase(sizeof(ResRef), dot - sizeof(ResRef));
    return cut;
}

std::optional<std::string> loose_resource_name(std::string_view file_name) {
    const std::size_t dot = file_name.find('.');
    if (dot == 0 || dot == std::string_view::npos) return std::nullopt;
    if (!is_resource_type(file_name.substr(dot + 1, 3))) return std::nullopt;
    return cut_resref(file_name.substr(0, dot + 4));
}

}  // namespace mdlrt::odyssey
