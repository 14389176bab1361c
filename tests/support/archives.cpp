#include "support/archives.hpp"

#include "support/results.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::test {
namespace {

class Writer {
public:
    Writer& number(std::uint64_t value, int size = 4) {
        for (int byte = 0; byte < size; ++byte)
            text_ += static_cast<char>(value >> 8 * byte);
        return *this;
    }
    Writer& raw(std::string_view text) {
        text_ += text;
        return *this;
    }
    Writer& c_string(std::string_view text) { return raw(text).number(0, 1); }
    Writer& pad_to(std::size_t size) {
        text_.resize(size);
        return *this;
    }
    Writer& resref(const ArchivedFile& file) {
        const std::size_t end = text_.size() + 16;
        return raw(file.name.substr(0, file.name.rfind('.'))).pad_to(end);
    }
    Writer& type(const ArchivedFile& file, int size) {
        static const std::map<std::string, int> types = {{"tga", 3},    {"txt", 10},   {"mdl", 2002}, {"txi", 2022},
                                                         {"lyt", 3000}, {"tpc", 3007}, {"mdx", 3008}};
        return number(types.at(file.name.substr(file.name.rfind('.') + 1)), size);
    }
    /// Writes the offset and size of `file`, which will lie at `offset`, and moves that past it.
    Writer& location(const ArchivedFile& file, std::size_t& offset) {
        number(offset).number(file.contents.size());
        offset += file.contents.size();
        return *this;
    }
    Writer& contents(const ArchivedFiles& files) {
        for (const ArchivedFile& file : files)
            raw(file.contents);
        return *this;
    }

    const std::string& text() const { return text_; }
    Bytes bytes() const { return bytes_of(text_); }

private:
    std::string text_;
};

}  // namespace

Bytes make_erf(const ArchivedFiles& files, std::string_view signature) {
    const std::size_t count = files.size();
    Writer out;
    out.raw(signature).number(0).number(0).number(count).number(160).number(160).number(160 + 24 * count).pad_to(160);
    for (std::size_t id = 0; id < count; ++id)
        out.resref(files[id]).number(id).type(files[id], 4);
    std::size_t offset = 160 + 32 * count;
    for (const ArchivedFile& file : files)
        out.location(file, offset);
    return out.contents(files).bytes();
}

Bytes make_rim(const ArchivedFiles& files) {
    Writer out;
    out.raw("RIM V1.0").number(0).number(files.size()).number(120).pad_to(120);
    std::size_t offset = 120 + 32 * files.size();
    for (std::size_t id = 0; id < files.size(); ++id)
        out.resref(files[id]).type(files[id], 4).number(id).location(files[id], offset);
    return out.contents(files).bytes();
}

Bytes make_bif(const ArchivedFiles& files) {
    Writer out;
    out.raw("BIFFV1  ").number(files.size()).number(0).number(20);
    std::size_t offset = 20 + 16 * files.size();
    for (const ArchivedFile& file : files)
        out.number(0).location(file, offset).type(file, 4);
    return out.contents(files).bytes();
}

Bytes make_key(const std::vector<std::pair<std::string, ArchivedFiles>>& bifs) {
    const std::size_t names_at = 64 + 12 * bifs.size();
    Writer table, names, keys;
    for (std::size_t bif = 0; bif < bifs.size(); ++bif) {
        const auto& [name, files] = bifs[bif];
        table.number(0).number(names_at + names.text().size()).number(name.size(), 2).number(1, 2);
        names.c_string(name);
        for (std::size_t row = 0; row < files.size(); ++row)
            keys.resref(files[row]).type(files[row], 2).number(bif << 20 | row);
    }
    Writer out;
    out.raw("KEY V1  ").number(bifs.size()).number(keys.text().size() / 22).number(64);
    out.number(names_at + names.text().size()).pad_to(64);
    return out.raw(table.text()).raw(names.text()).raw(keys.text()).bytes();
}

Bytes make_vpk(const ArchivedFiles& files, int version) {
    Writer tree;
    std::map<std::uint16_t, std::size_t> part_sizes;
    for (const ArchivedFile& file : files) {
        const std::size_t slash = file.name.rfind('/');
        const std::string leaf = file.name.substr(slash + 1);
        const std::size_t dot = leaf.rfind('.');
        tree.c_string(dot == std::string::npos ? " " : leaf.substr(dot + 1));
        tree.c_string(slash == std::string::npos ? " " : file.name.substr(0, slash)).c_string(leaf.substr(0, dot));
        const std::size_t size = file.contents.size() - file.preload;
        tree.number(0).number(file.preload, 2).number(file.part, 2).number(part_sizes[file.part]).number(size);
        tree.number(0xFFFF, 2).raw(file.contents.substr(0, file.preload)).c_string("").c_string("");
        part_sizes[file.part] += size;
    }
    tree.c_string("");

    Writer out;
    out.number(0x55AA1234).number(version).number(tree.text().size());
    if (version == 2) out.number(part_sizes[0x7FFF]).pad_to(28);
    Bytes bytes = out.raw(tree.text()).bytes();
    const Bytes embedded = make_vpk_part(files, 0x7FFF);
    bytes.insert(bytes.end(), embedded.begin(), embedded.end());
    return bytes;
}

Bytes make_vpk_part(const ArchivedFiles& files, std::uint16_t part) {
    Writer out;
    for (const ArchivedFile& file : files)
        if (file.part == part) out.raw(file.contents.substr(file.preload));
    return out.bytes();
}

Bytes make_gma(const ArchivedFiles& files, int version) {
    Writer out;
    out.raw("GMAD").number(version, 1).number(0, 8).number(0, 8);
    if (version >= 2) out.c_string("needs this").c_string("");
    out.c_string("title").c_string(std::string(600, 'd')).c_string("").number(1);
    for (std::size_t index = 0; index < files.size(); ++index)
        out.number(index + 1).c_string(files[index].name).number(files[index].contents.size(), 8).number(0);
    return out.number(0).contents(files).bytes();
}

std::string text_of(const ResourceProvider& files, std::string_view name) {
    const Bytes bytes = must(must(files.open(name))->read_all(Limits{}.file_bytes));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::vector<std::string> origins_of(const Resources& files, std::string_view name, const std::filesystem::path& root) {
    const std::string root_name = fold_case(path_to_utf8(root.filename())) + '/';
    std::vector<std::string> origins;
    for (const ListedResource& listed : must(files.list(name))) {
        if (listed.name != name) continue;
        for (const ResourceCopy& copy : listed.copies) {
            std::string origin = normalise_name(copy.origin).value();
            origin.erase(0, origin.find(root_name) + root_name.size());
            origins.push_back(origin.substr(0, origin.size() - name.size() - 1));
        }
    }
    return origins;
}

std::size_t mount_and_read_all(const std::filesystem::path& path) {
    Resources files;
    if (!files.mount(path)) return 0;
    std::size_t read = 0;
    for (const ListedResource& listed : must(files.list()))
        if (const auto file = files.open(listed.name); file && (*file)->read_all(1 << 20)) ++read;
    return read;
}

}  // namespace mdlrt::test
