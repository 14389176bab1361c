#include "odyssey/collision/walkmeshes.hpp"

#include "library/findings.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::odyssey::runtime {

Walkmeshes::Walkmeshes(const detail::FileCache& cache, const detail::ModelPlace& model)
    : cache_(cache), model_(model) {}

/// A walkmesh is a resource in its own right, so a loose model may well go with one in the game's archives.
Result<ResourcePtr> Walkmeshes::open(std::string_view ending) const {
    const std::string file = model_.with(ending);
    if (model_.provider != nullptr) return model_.provider->open(file);
    Result<ResourcePtr> beside = open_file(path_from_utf8(model_.origin).replace_filename(path_from_utf8(file)));
    return detail::is_miss(beside) ? cache_.provider().open(file) : std::move(beside);
}

Walkmeshes::Found Walkmeshes::read(std::string_view ending, const WarningHandler& listener) const {
    Found found = detail::guarded(model_.name, [&]() -> Found {
        Result<ResourcePtr> file = open(ending);
        if (detail::is_miss(file)) return std::nullopt;
        return detail::take(
            Walkmesh::load(cache_.arena(), *detail::take(std::move(file)), {cache_.options().limits, listener}));
    });
    if (!found) detail::warn_of_refusal(listener, detail::Rule::bad_walkmesh, found.error());
    return found;
}

Result<const Walkmesh*> Walkmeshes::get(WalkmeshKind kind) const {
    return detail::guarded(model_.name, [&]() -> Result<const Walkmesh*> {
        const auto index = static_cast<std::size_t>(kind);
        if (index >= std::size(endings)) return fail(ErrorCode::invalid_argument, {}, "no such kind of walkmesh");
        return found_[index]
            .get([&] { return read(endings[index], cache_.options().on_warning); })
            .map([](const std::optional<Walkmesh>& mesh) { return mesh ? &*mesh : nullptr; });
    });
}

void Walkmeshes::check(std::vector<Finding>& findings) const {
    for (const std::string_view ending : endings)
        std::ignore = read(ending, [&](const Warning& warning) { detail::add_finding(warning, findings); });
}

void Walkmeshes::list(std::vector<Dependency>& files) const {
    for (const std::string_view ending : endings) {
        if (const Result<ResourcePtr> file = open(ending))
            files.push_back({"collision", model_.with(ending), std::string{(*file)->origin()}});
    }
}

std::size_t Walkmeshes::bytes() const noexcept {
    std::size_t sum = 0;
    for (const detail::Lazy<Found>& each : found_) {
        const Found* const found = each.peek();
        if (found != nullptr && found->has_value() && found->value()) sum += found->value()->resident_bytes();
    }
    return sum;
}

}  // namespace mdlrt::odyssey::runtime
