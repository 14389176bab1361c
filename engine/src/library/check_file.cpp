// Checks of the files that are not models. Each is read as a load would read it, and what it names is looked for.
#include "library/findings.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>
#include <mdlrt/loader/odyssey/table.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>
#include <mdlrt/loader/odyssey/walkmesh.hpp>
#include <mdlrt/loader/source/material.hpp>

#include <set>

namespace mdlrt {
namespace {

std::string_view extension_of(std::string_view name) noexcept {
    return name.substr(std::min(name.rfind('.'), name.size()));
}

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

/// Each kind's reader throws if the file is refused.
class FileCheck {
public:
    FileCheck(const Resource& file, const ResourceProvider& others, WarningHandler listener)
        : file_(file), others_(others), options_{.on_warning = std::move(listener)} {}

    void odyssey_texture() {
        const OnePicture alone{file_, others_};
        // A file may be called what no model can name, such as "null.tga".
        if (!odyssey::names_texture(alone.stem())) return plain_texture();
        need_maps(detail::take(odyssey::find_texture(alone, alone.stem(), options_)).txi);
    }

    void plain_texture() { detail::take(load_texture(file_, options_)); }

    void txi() {
        const std::vector<std::byte> bytes = detail::take(file_.read_all(options_.limits.file_bytes));
        const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
        need_maps(detail::take(odyssey::parse_txi(text, file_.origin(), options_.on_warning)));
    }

    void vmt() {
        const source::Vmt material = detail::take(source::load_vmt(file_, others_, options_));
        for (const char* const parameter :
             {"$basetexture", "$basetexture2", "$bumpmap", "$bumpmap2", "$normalmap", "$detail", "$envmap",
              "$envmapmask", "$selfillummask", "$phongexponenttexture", "$lightwarptexture", "$iris",
              "$ambientoccltexture", "$corneatexture"})
            need("texture", material.texture(parameter), {""});
    }

    void layout() {
        const odyssey::AreaLayout area = detail::take(odyssey::load_lyt(file_, options_));
        for (const auto* const models : {&area.rooms, &area.tracks, &area.obstacles}) {
            for (const odyssey::AreaLayout::Placement& placed : *models)
                need("room", placed.model, {".mdl"});
        }
    }

    void visibility() { detail::take(odyssey::load_vis(file_, options_)); }
    void table() { detail::take(odyssey::Table::load(file_, options_)); }
    void lip() { detail::take(odyssey::load_lip(file_, options_)); }
    void walkmesh() { detail::take(odyssey::Walkmesh::load(detail::take(Arena::create()), file_, options_)); }

    std::span<const Dependency> dependencies() const { return dependencies_; }

private:
    void need_maps(const odyssey::Txi& settings) {
        // A TXI alone can make a texture, by generating it or by naming a series of files.
        const std::initializer_list<const char*> extensions{".tpc", ".dds", ".tga", ".txi"};
        need("environment-map", settings.environment_map, extensions);
        need("bump-map", settings.bump_map, extensions);
    }

    /// One that is found is listed with its extension.
    void need(const char* kind, const std::string& name, std::initializer_list<const char*> extensions) {
        if (name.empty() || !named_.insert(name).second) return;
        Dependency& needed = dependencies_.emplace_back(Dependency{kind, name});
        for (const char* const extension : extensions) {
            const std::optional<std::string> whole = normalise_name(name + extension);
            if (!whole) return;
            const Result<ResourcePtr> found = others_.open(*whole);
            if (detail::is_miss(found)) continue;
            needed = {kind, *whole, found ? std::string{(*found)->origin()} : found.error().file};
            return;
        }
    }

    const Resource& file_;
    const ResourceProvider& others_;
    LoadOptions options_;
    std::set<std::string> named_;
    std::vector<Dependency> dependencies_;
};

struct CheckedKind {
    std::string_view extension;
    void (FileCheck::*read)();
    detail::Rule if_refused;
};

constexpr CheckedKind checked_kinds[]{
    {".tga", &FileCheck::odyssey_texture, detail::Rule::bad_texture},
    {".tpc", &FileCheck::odyssey_texture, detail::Rule::bad_texture},
    {".dds", &FileCheck::odyssey_texture, detail::Rule::bad_texture},
    {".vtf", &FileCheck::plain_texture, detail::Rule::bad_texture},
    {".txi", &FileCheck::txi, detail::Rule::unreadable_txi},
    {".vmt", &FileCheck::vmt, detail::Rule::bad_material},
    {".lyt", &FileCheck::layout, detail::Rule::load},
    {".vis", &FileCheck::visibility, detail::Rule::load},
    {".2da", &FileCheck::table, detail::Rule::load},
    {".lip", &FileCheck::lip, detail::Rule::load},
    {".wok", &FileCheck::walkmesh, detail::Rule::bad_walkmesh},
    {".pwk", &FileCheck::walkmesh, detail::Rule::bad_walkmesh},
    {".dwk", &FileCheck::walkmesh, detail::Rule::bad_walkmesh},
};

const CheckedKind* checked_kind_of(std::string_view name) noexcept {
    for (const CheckedKind& kind : checked_kinds) {
        if (same_name(kind.extension, extension_of(name))) return &kind;
    }
    return nullptr;
}

}  // namespace

bool can_check_file(std::string_view name) noexcept {
    return checked_kind_of(name) != nullptr;
}

std::vector<Finding> check_file(const Resource& file, const ResourceProvider& others, const CheckOptions& options) {
    std::vector<Finding> findings;
    const CheckedKind* const kind = checked_kind_of(file.origin());
    const Result<void> checked = detail::guarded(file.origin(), [&]() -> Result<void> {
        if (kind == nullptr) return fail(ErrorCode::unsupported, {}, "no check reads a file with this extension");
        FileCheck check{file, others,
                        [&](const Warning& warning) { findings.push_back(detail::make_finding(warning)); }};
        (check.*kind->read)();
        detail::report_dependencies(check.dependencies(), others, options, findings);
        return {};
    });
    if (!checked) {
        const detail::Rule rule = kind != nullptr ? kind->if_refused : detail::Rule::load;
        findings.push_back(detail::refusal_finding(rule, checked.error(), file.origin()));
    }
    detail::name_file(findings, file.origin());
    return findings;
}

}  // namespace mdlrt
