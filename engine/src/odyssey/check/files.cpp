#include "odyssey/check/files.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>
#include <mdlrt/loader/odyssey/table.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>
#include <mdlrt/loader/odyssey/walkmesh.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

using detail::FileCheck;

/// Makes one picture the only one of its name, so that it is read with its TXI even if another type outranks it.
class OnePicture final : public ResourceProvider {
public:
    OnePicture(const Resource& picture, const ResourceProvider& others)
        : picture_(picture), others_(others), name_(fold_case(picture.origin())) {
        name_.erase(0, name_.find_last_of("/\\:") + 1);
    }

    std::string_view stem() const { return stem_of(name_); }

    Result<ResourcePtr> open(std::string_view name) const override {
        if (name == name_) return std::make_unique<Borrowed>(picture_);
        if (stem_of(name) != stem() || name.ends_with(".txi")) return others_.open(name);
        return fail(ErrorCode::not_found, std::string{name}, "not found");
    }

private:
    struct Borrowed final : Resource {
        explicit Borrowed(const Resource& lent) : file(lent) {}
        std::uint64_t size() const noexcept override { return file.size(); }
        Result<void> read(std::uint64_t offset, std::span<std::byte> into) const override {
            return file.read(offset, into);
        }
        std::string_view origin() const noexcept override { return file.origin(); }
        const Resource& file;
    };

    static std::string_view stem_of(std::string_view name) { return name.substr(0, name.rfind('.')); }

    const Resource& picture_;
    const ResourceProvider& others_;
    std::string name_;
};

void need_maps(FileCheck& check, const Txi& txi) {
    // A TXI alone can make a texture, by generating it or by naming a series of files.
    const std::initializer_list<const char*> extensions{".tpc", ".dds", ".tga", ".txi"};
    check.need("environment-map", txi.environment_map, extensions);
    check.need("bump-map", txi.bump_map, extensions);
}

void check_picture(FileCheck& check) {
    const OnePicture alone{check.file, check.others};
    // A file may be called what no model can name, such as "null.tga".
    if (names_texture(alone.stem()))
        need_maps(check, detail::take(find_texture(alone, alone.stem(), check.options)).txi);
    else
        detail::take(load_texture(check.file, check.options));
}

void check_txi(FileCheck& check) {
    const std::vector<std::byte> bytes = detail::take(check.file.read_all(check.options.limits.file_bytes));
    const std::string_view lines{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    need_maps(check, detail::take(parse_txi(lines, check.file.origin(), check.options.on_warning)));
}

void check_layout(FileCheck& check) {
    const AreaLayout layout = detail::take(load_lyt(check.file, check.options));
    for (const auto* const models : {&layout.rooms, &layout.tracks, &layout.obstacles}) {
        for (const AreaLayout::Placement& placed : *models)
            check.need("room", placed.model, {".mdl"});
    }
}

void check_walkmesh_file(FileCheck& check) {
    detail::take(Walkmesh::load(detail::take(Arena::create()), check.file, check.options));
}

template <auto Load>
void check_by_loading(FileCheck& check) {
    detail::take(Load(check.file, check.options));
}

}  // namespace

std::span<const detail::CheckedKind> checked_kinds() noexcept {
    using detail::Rule;
    static constexpr detail::CheckedKind kinds[]{
        {".tga", check_picture, Rule::bad_texture},
        {".tpc", check_picture, Rule::bad_texture},
        {".dds", check_picture, Rule::bad_texture},
        {".txi", check_txi, Rule::unreadable_txi},
        {".lyt", check_layout, Rule::load},
        {".vis", check_by_loading<load_vis>, Rule::load},
        {".2da", check_by_loading<Table::load>, Rule::load},
        {".lip", check_by_loading<load_lip>, Rule::load},
        {".wok", check_walkmesh_file, Rule::bad_walkmesh},
        {".pwk", check_walkmesh_file, Rule::bad_walkmesh},
        {".dwk", check_walkmesh_file, Rule::bad_walkmesh},
    };
    return kinds;
}

}  // namespace mdlrt::odyssey::runtime
