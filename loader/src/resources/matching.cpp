#include "resources/matching.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace mdlrt {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t most_suggestions = 5;
constexpr std::size_t longest_compared = 64;

struct NameParts {
    std::string_view folder, stem, extension;

    explicit NameParts(std::string_view name) : folder(name.substr(0, name.rfind('/') + 1)) {
        name.remove_prefix(folder.size());
        stem = name.substr(0, name.rfind('.'));
        extension = name.substr(stem.size());
    }
};

/// Insertions, deletions and changes needed to turn `a` into `b`, or some number above `most`.
/// Levenshtein's table, of which one row is kept. A row's least value never falls, so it can stop early.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most) {
    if (std::max(a.size(), b.size()) > std::min({a.size() + most, b.size() + most, longest_compared}))
        return a == b ? 0 : most + 1;
    std::array<std::size_t, longest_compared + 1> storage{};
    std::size_t* const row = storage.data();
    std::iota(row, row + b.size() + 1, std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at <= b.size(); ++at) {
            const std::size_t changed = diagonal + (letter == b[at - 1] ? 0 : 1);
            diagonal = row[at];
            row[at] = std::min({changed, row[at] + 1, row[at - 1] + 1});
        }
        if (*std::min_element(row, row + b.size() + 1) > most) return most + 1;
    }
    return row[b.size()];
}

}  // namespace

// A star first matches nothing. On a mismatch, the latest star takes one more letter and the rest is tried again.
// Earlier stars need never be revisited, so the time is at most the product of the two lengths.
bool matches_wildcard(std::string_view pattern, std::string_view name) noexcept {
    std::size_t in_pattern = 0;
    std::size_t star = npos;
    std::size_t star_end = 0;
    for (std::size_t at = 0; at < name.size();) {
        const bool more = in_pattern < pattern.size();
        if (more && pattern[in_pattern] == '*') {
            star = in_pattern++;
            star_end = at;
        } else if (more && (pattern[in_pattern] == '?' || pattern[in_pattern] == name[at])) {
            ++in_pattern;
            ++at;
        } else if (star != npos) {
            in_pattern = star + 1;
            at = ++star_end;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', in_pattern) == npos;
}

NearNames::NearNames(std::string wanted) : wanted_(std::move(wanted)) {
    if (NameParts{wanted_}.extension.empty()) wanted_ += ".mdl";
}

void NearNames::offer(std::string_view name) {
    const NameParts wanted{wanted_};
    const NameParts offered{name};
    if (offered.extension != wanted.extension || name == wanted_) return;

    // A name is near if a few edits make it the wanted one. After those come the names that contain it, shortest first.
    constexpr std::size_t letters_per_edit = 3, most_edits = 3, shortest_part = 3;
    const std::size_t most = std::min(wanted.stem.size() / letters_per_edit + 1, most_edits);
    std::size_t distance = edit_distance(wanted.stem, offered.stem, most);
    if (distance > most) {
        if (wanted.stem.size() < shortest_part || offered.stem.find(wanted.stem) == npos) return;
        distance = most + offered.stem.size() - wanted.stem.size();
    }
    ranked_.emplace(2 * distance + (offered.folder == wanted.folder ? 0 : 1), name);
    if (ranked_.size() > most_suggestions) ranked_.erase(std::prev(ranked_.end()));
}

std::vector<std::string> NearNames::best() const {
    std::vector<std::string> names;
    for (const auto& each : ranked_)
        names.push_back(each.second);
    return names;
}

}  // namespace mdlrt
