#include "odyssey/text/slips.hpp"

#include "text/scan.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace mdlrt::odyssey::text {
namespace {

using detail::Rule;

/// Those that mean nothing outside a node or an animation, other than the controllers'.
constexpr std::string_view inner_keywords =
    "parent length transtime animroot event eventlist lightpriority ambientonly ndynamictype isdynamic affectdynamic "
    "shadow generateflare flare fadinglight flareradius texturenames flaresizes flarepositions flarecolorshifts "
    "deadspace blastradius blastlength numbranches controlptsmoothing xgrid ygrid spawntype update render blend "
    "texture chunkname twosidedtex loop renderorder affectedbywind m_istinted bounce random inherit inheritvel "
    "inherit_local splat inherit_part depth_texture refmodel reattachable bitmap lightmap diffuse ambient "
    "transparencyhint beaming rotatetexture lightmapped tangentspace animateuv uvdirectionx uvdirectiony uvjitter "
    "uvjitterspeed dirt_enabled dirt_texture dirt_worldspace hologram_donotdraw displacement tightness period "
    "constraints weights sampleperiod animverts animtverts verts faces tverts texindices colors aabb roomlinks";
constexpr std::string_view other_keywords =
    "newmodel setsupermodel classification secondaryclassification ignorefog setanimationscale compress_quaternions "
    "headlink beginmodelgeom endmodelgeom node endnode newanim doneanim donemodel endlist bmin bmax radius "
    "smodelanimationrootname animlength layoutposition m_bisbackgroundgeometry m_blsbackgroundgeometry "
    "m_bframeblending m_sdepthtexturename setfillumcolor";

/// Exporters differ in digits and underscores, as in `texture2` and `inherit_vel`, so those are not compared.
std::string bare(std::string_view keyword) {
    std::string letters = fold_case(keyword);
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    return letters;
}

struct Known {
    std::string spelling;
    bool inner;
};

/// By their bare forms.
const std::map<std::string, Known>& known_keywords() {
    static const auto table = [] {
        std::map<std::string, Known> known;
        const auto add = [&](std::string_view word, bool inner) {
            known.try_emplace(bare(word), Known{std::string{word}, inner});
        };
        for (const std::string_view list : {other_keywords, inner_keywords}) {
            for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
                end = list.find(' ', start);
                add(list.substr(start, end - start), list == inner_keywords);
            }
        }
        const auto add_forms = [&](std::string_view name) {
            for (const std::string_view form : {"", "key", "bezierkey"})
                add(std::string{name}.append(form), true);
        };
        for (const std::string_view name : {"position", "orientation", "scale"})
            add_forms(name);
        for (const NodeType type : {NodeType::trimesh, NodeType::light, NodeType::emitter}) {
            for (const ControllerInfo& info : controllers_of(type))
                add_forms(info.keyword);
        }
        return known;
    }();
    return table;
}

}  // namespace

void check_spelling(Reader& in) {
    constexpr std::size_t shortest = 3;
    if (!in.has_listener() || in.is_number(0) || in.is_mark()) return;
    const std::string word = bare(in.keyword());
    if (word.size() < shortest || known_keywords().contains(word)) return;
    for (const auto& [letters, known] : known_keywords()) {
        if (!mdlrt::text::one_slip_apart(word, letters)) continue;
        return in.warn(Rule::text_misspelt, fmt::format("{} is not a keyword, and is ignored; is it '{}'?",
                                                        in_quotes(in.word(0)), known.spelling));
    }
}

void check_placing(Reader& in) {
    if (!in.has_listener() || in.is_number(0) || in.is_mark()) return;
    const auto found = known_keywords().find(bare(in.keyword()));
    if (found != known_keywords().end() && found->second.inner)
        in.warn(Rule::text_misplaced,
                in_quotes(in.word(0)) + " is outside the block that it belongs in, and is ignored");
}

void check_node_kind(Reader& in, NodeType read_as) {
    // Neverwinter's exporters write "patch" for a helper.
    if (read_as != NodeType::dummy || same_name(in.word(1), "dummy") || same_name(in.word(1), "patch")) return;
    in.warn(Rule::text_node_kind, fmt::format("{} is not a kind of node, so {} is a dummy, with only a transform",
                                              in_quotes(in.word(1)), in_quotes(in.word(2))));
}

void check_weights(Reader& in, const TextWeights& row) {
    constexpr float slack = 0.03f;  // Exporters round; real skins are off by up to 0.02.
    const float sum = std::accumulate(row.weights.begin(), row.weights.end(), 0.0f);
    if (std::abs(sum - 1) > slack)
        in.warn(Rule::weight_sum, fmt::format("this vertex's weights add up to {:.3g}, not 1", sum));
    else if (*std::min_element(row.weights.begin(), row.weights.end()) < -slack)
        in.warn(Rule::weight_sum, "this vertex has a negative weight");
}

void check_lightmap(Reader& in, const NodeDesc& node) {
    const MeshDesc& mesh = node.mesh;
    if (!mesh.render || mesh.lightmapped != true || !names_texture(mesh.lightmap) || mesh.triangles.empty()) return;
    if (!mesh.lightmap_uvs.empty()) return;
    in.warn(Rule::lightmap_uvs,
            fmt::format("{} has the lightmap {}, but no tverts1 to place it with", in_quotes(node.name),
                        in_quotes(mesh.lightmap)),
            node.line);
}

void RepeatedNames::declare(std::string_view name, int line) {
    const auto [entry, is_first] = by_name_.try_emplace(fold_case(name), Lines{name, line});
    if (!is_first && entry->second.second == 0) entry->second.second = line;
}

void RepeatedNames::use(std::string_view name, int line) {
    const auto found = by_name_.find(fold_case(name));
    if (found != by_name_.end() && found->second.second != 0 && found->second.use == 0) found->second.use = line;
}

void RepeatedNames::report(Reader& in) const {
    for (const auto& [folded, lines] : by_name_) {
        if (lines.second == 0) continue;
        const std::string user = lines.use != 0 ? fmt::format("the parent on line {}", lines.use) : "the name";
        in.warn(Rule::text_repeated_name,
                fmt::format("the node on line {} is also called {}, so {} means whichever is first in the tree",
                            lines.first, in_quotes(lines.name), user),
                lines.second);
    }
}

}  // namespace mdlrt::odyssey::text
