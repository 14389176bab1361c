/// Where a model's materials came from and what became of them, for a tool to show. Plain values that own their text.
#pragma once

#include <mdlrt/engine/model.hpp>

#include <string>
#include <vector>

namespace mdlrt {

struct MaterialInfo {
    struct Parameter {
        std::string name;  ///< In lower case.
        std::string value;
        /// False if it would change the picture in the game, and does not here.
        bool honoured = true;
    };
    struct TextureUse {
        std::string role;    ///< In Source, the parameter that names it.
        std::string name;    ///< The resource that was looked for.
        std::string origin;  ///< The file that won, or "the host". Empty if there is none.
        bool loaded = false;
    };
    struct Proxy {
        std::string name;
        bool honoured = true;  ///< False for one that is skipped.
    };

    std::string name;    ///< As `MaterialData::name`.
    std::string origin;  ///< The file that won: a VMT, or a TXI. Empty if there is none.
    std::string error;   ///< Why it could not be read, with the places that were tried. Empty if it could.
    std::string shader;
    bool shader_honoured = true;  ///< False if the shader is drawn by a stand-in.
    std::vector<Parameter> parameters;
    std::vector<TextureUse> textures;
    std::vector<Proxy> proxies;  ///< In the order in which they run.
};

/// One for each of `read_materials`, in the same order, so `DrawItem::material_index` finds it. Reads the materials'
/// files afresh and warns of nothing. Safe from any thread.
[[nodiscard]] Result<std::vector<MaterialInfo>> describe_materials(const Model& model);

}  // namespace mdlrt
