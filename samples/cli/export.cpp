// mdlrt export: a model, a creature or an area as one glTF file, or every model of a folder or a game as one each.
#include "cli/commands.hpp"

#ifdef MDLRT_HAS_TINYGLTF

#include "common/output.hpp"
#include "convert/gltf/bulk.hpp"
#include "convert/gltf/subject.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::cli {
namespace {

int export_one(const ExportArguments& arguments, const std::string& source, const std::string& target) {
    const auto session = need(Session::start(arguments.target.game, arguments.creature.empty() ? source : ""));
    const samples::Output output{path_from_utf8(target), samples::FileKind::gltf, arguments.force};
    need(check_output(output, session->inputs()));
    const gltf::Exported exported =
        export_scene(session->library(), load_subject(*session, arguments, source), arguments.options,
                     fold_case(target).ends_with(".gltf") ? gltf::Container::text : gltf::Container::binary);
    need(write_output(output, std::as_bytes(std::span{exported.bytes}), session->inputs()));
    std::fputs(exported.notes(arguments.creature.empty() ? source : "creature " + source).c_str(), stderr);
    return 0;
}

}  // namespace

int run_export(const ExportArguments& arguments) {
    // The one path of a command that has no MODEL is its output.
    const bool has_source = !arguments.output.empty();
    const std::string& source = has_source ? arguments.target.model : arguments.creature;
    const std::string& target = has_source ? arguments.output : arguments.target.model;
    std::error_code unreadable;
    const bool bulk =
        has_source ? std::filesystem::is_directory(path_from_utf8(source), unreadable) : arguments.creature.empty();
    const auto refuse_if = [&](bool slip, const char* complaint) {
        if (slip) throw Error{ErrorCode::invalid_argument, target, complaint};
    };
    const std::string extension = fold_case(path_to_utf8(path_from_utf8(target).extension()));
    const bool names_gltf = extension == ".glb" || extension == ".gltf";
    if (!bulk) {
        refuse_if(!names_gltf && !extension.empty(), "export writes only glTF, so OUT must end in .glb or .gltf");
        return export_one(arguments, source, target);
    }

    refuse_if(names_gltf || extension == ".mdl" || extension == ".lyt",
              "give MODEL and then OUT.glb; a folder or a whole game goes to a folder");
    refuse_if(!arguments.attachments.empty() || !arguments.target.supermodel.empty(),
              "--attach and --supermodel are for one model, not a folder or a game");
    return export_in_bulk(arguments, source, target);
}

}  // namespace mdlrt::cli

#else

int mdlrt::cli::run_export(const ExportArguments& /*arguments*/) {
    throw Error{ErrorCode::unsupported, {}, "this mdlrt was built without TinyGLTF, which export needs"};
}

#endif
