#include "support/allocations.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using Catch::Contains;
using test::must;
using test::refusal;

namespace {

/// A written model whose records can be edited through the layout structs before it is loaded.
struct Disk {
    explicit Disk(const ModelDesc& model = test::every_type_model("all")) : file(test::written(model)) {}

    template <class T>
    T& at(std::size_t offset) {
        return *reinterpret_cast<T*>(file.mdl.data() + sizeof(FileHeader) + offset);
    }
    template <class T>
    T& at(const Ptr32<T>& slot) {
        return at<T>(slot.word.get());
    }
    template <class T>
    T& element(const Array<T>& array, std::size_t index = 0) {
        return at<T>(array.first.word + index * sizeof(T));
    }
    std::uint32_t offset_of(const void* record) {
        return static_cast<std::uint32_t>(static_cast<const std::byte*>(record) - &at<std::byte>(0));
    }

    FileHeader& sizes() { return *reinterpret_cast<FileHeader*>(file.mdl.data()); }
    ModelHeader& header() { return at<ModelHeader>(0); }
    Node& root() { return at(header().geometry.root); }
    Node& clip_root() { return at(at(element(header().animations)).geometry.root); }
    template <class T = MeshNode>
    T& child(NodeType type) {
        for (std::size_t index = 0;; ++index) {
            Node& node = at(element(root().children, index));
            if (node.type == type) return reinterpret_cast<T&>(node);
        }
    }
    MeshNode& mesh() { return child(NodeType::trimesh); }
    MeshTail& tail() { return at<MeshTail>(offset_of(&mesh()) + mesh_header_size(Game::k1) - sizeof(MeshTail)); }
    template <class Fields>
    Fields& fields() {
        return at<Fields>(offset_of(&child(Fields::type)) + mesh_header_size(Game::k1));
    }

    Result<Image> load(const LoadOptions& options = {}) {
        return Image::load(arena, "all.mdl", file.mdl, file.mdx, options);
    }

    /// Loading must fail at `blamed`, and leave nothing behind.
    void check_refused(ErrorCode code, const std::string& field, const void* blamed) {
        const Error error = refusal(load());
        INFO(to_string(error));
        CHECK(error.code == code);
        CHECK(error.file == "all.mdl");
        CHECK(error.field == field);
        CHECK(error.offset == offset_of(blamed) + sizeof(FileHeader));
        CHECK(arena.bytes_in_use() == 0);
    }

    WrittenModel file;
    Arena arena = must(Arena::create({std::size_t{16} << 20}));
};

const MeshNode& find_mesh(const Image& image, NodeType type = NodeType::trimesh) {
    const auto& children = image.root().children;
    return *as_mesh(**std::find_if(children.begin(), children.end(), [&](auto& child) { return child->type == type; }));
}

ModelDesc wide_model(int meshes) {
    ModelDesc model = test::model_of("wide");
    for (int index = 0; index < meshes; ++index)
        model.nodes.push_back(test::node_of(NodeType::trimesh, "mesh" + std::to_string(index)));
    return model;
}

}  // namespace

TEST_CASE("Every type of node is relocated, in both games and both placements") {
    const Game game = GENERATE(Game::k1, Game::k2);
    const Placement placement = GENERATE(Placement::low, Placement::windowed);
    Disk disk{test::every_type_model("all", game)};
    disk.arena = must(Arena::create({std::size_t{1} << 20, placement}));
    disk.header().reference_count = 77;
    const Image image = must(disk.load());

    const ModelHeader& header = image.header();
    CHECK(image.game() == game);
    CHECK(image.node_total() == 13);
    CHECK(header.geometry.kind == 0x82);
    CHECK(header.geometry.function_addresses[0] == 0);
    CHECK(header.reference_count == 0);
    CHECK(header.vertex_data.get() == image.vertex_data().data());
    CHECK(header.animations[0]->model.get() == &header);
    CHECK(header.animations[0]->events[0].name.get() == "hit");
    for (const Ptr32<Node>& child : image.root().children) {
        CHECK(image.name(*child) == to_string(child->type));
        CHECK(child->parent.get() == &image.root());
        CHECK(child->owner.get() == &header.geometry);
        CHECK(child->children.begin() == nullptr);
    }

    const MeshNode& mesh = find_mesh(image);
    CHECK((image.k2_fields(mesh) != nullptr) == (game == Game::k2));
    CHECK(image.rows(mesh).positions[2] == image.tail(mesh).positions.get()[2].get());
    CHECK(image.indices(mesh, 0).size() == 6);
    CHECK(image.rows(find_mesh(image, NodeType::saber)).positions.size() == 176);
    CHECK(image.rows(find_mesh(image, NodeType::skin)).weights[0].x == 1.0F);
    CHECK(image.aabb_tree(find_mesh(image, NodeType::aabb))->left->face >= 0);
}

TEST_CASE("An unknown stamp is settled by the first mesh, and Xbox's is refused") {
    const Game game = GENERATE(Game::k1, Game::k2);
    Disk disk{test::every_type_model("all", game)};
    disk.header().geometry.function_addresses[0] = 1234;
    CHECK(must(disk.load()).game() == game);
    disk.header().geometry.function_addresses[0] = game == Game::k1 ? stamp::k1_xbox : stamp::k2_xbox;
    CHECK_THAT(refusal(disk.load()).message, Contains("Xbox"));
}

TEST_CASE("Looking for a mesh to settle the stamp gives up on a tree of cycles") {
    Disk disk{wide_model(5000)};
    disk.header().geometry.function_addresses[0] = 1234;
    for (std::size_t index = 0; index < 5000; ++index)
        disk.element(disk.root().children, index).word = disk.offset_of(&disk.root());
    CHECK(refusal(disk.load()).code == ErrorCode::cycle);
}

TEST_CASE("A load makes no heap allocation, whatever the model's size") {
    Disk disk{wide_model(GENERATE(1, 300))};
    must(disk.load());
    CHECK(test::allocations_in([&] { must(disk.load()); }) == 0);
}

TEST_CASE("What real files get wrong still loads") {
    Disk disk;
    test::WarningLog log;

    SECTION("an empty array that points past the end") {
        disk.mesh().node.children.first.word = 0xFFFFFF00;
        CHECK(find_mesh(must(disk.load())).node.children.begin() == nullptr);
    }
    SECTION("a child offset of 0 in an animation") {
        disk.element(disk.clip_root().children).word = 0;
        CHECK_FALSE(must(disk.load()).header().animations[0]->geometry.root->children[0]);
    }
    SECTION("an animation root of type 0 that is its own parent") {
        disk.clip_root().type = NodeType{};
        disk.clip_root().parent.word = disk.offset_of(&disk.clip_root());
        const Image image = must(disk.load(log.options()));
        CHECK(image.header().animations[0]->geometry.root->children.empty());
        CHECK_FALSE(image.header().animations[0]->geometry.root->parent);
        CHECK(log.has("game-crash"));
    }
    SECTION("files longer than declared") {
        const std::size_t declared = disk.file.mdx.size();
        disk.file.mdl.resize(disk.file.mdl.size() + 99);
        disk.file.mdx.resize(declared + 8);
        CHECK(must(disk.load()).vertex_data().size() == declared);
    }
    SECTION("a wrong parent") {
        disk.mesh().node.parent.word = 0xDEADBEEF;
        const Image image = must(disk.load());
        CHECK(find_mesh(image).node.parent.get() == &image.root());
    }
    SECTION("two meshes that share their faces") {
        disk.child(NodeType::dangly).faces.first.word = disk.mesh().faces.first.word;
        const Image image = must(disk.load());
        CHECK(find_mesh(image).faces.begin() == find_mesh(image, NodeType::dangly).faces.begin());
    }
    SECTION("an animation root that is no node") {
        disk.header().animation_root.word = 5;
        CHECK_FALSE(must(disk.load(log.options())).header().animation_root);
        CHECK(log.has("bad-animation-root"));
    }
    SECTION("an exporter that fills in no flags, no positions and the wrong owner") {
        disk.mesh().node.owner.word = disk.offset_of(&disk.root());
        disk.mesh().row_flags = 0;
        disk.mesh().row_offsets.uv[1] = 0;
        disk.tail().positions.word = 0;
        const Image image = must(disk.load(log.options()));
        CHECK(image.rows(find_mesh(image)).positions.size() == 4);
        CHECK(image.rows(find_mesh(image)).lightmap_uvs.empty());
        CHECK(log.warnings.size() == 2);
    }
    SECTION("a walkmesh with no tree") {
        disk.fields<AabbFields>().root.word = 0;
        const Image image = must(disk.load());
        CHECK(image.aabb_tree(find_mesh(image, NodeType::aabb)) == nullptr);
    }
}

TEST_CASE("A fault is refused with its file, field and offset") {
    Disk disk;
    MeshNode& mesh = disk.mesh();

    SECTION("a root outside the file") {
        disk.header().geometry.root.word = 0x7FFFFFFF;
        disk.check_refused(ErrorCode::out_of_bounds, "root", &disk.header().geometry.root);
    }
    SECTION("a count whose size wraps 32 bits") {
        mesh.faces.sizes[0] = 0x08000001;
        disk.check_refused(ErrorCode::out_of_bounds, "mesh.faces", &mesh.faces);
    }
    SECTION("a node that is its own child") {
        disk.element(disk.root().children).word = disk.offset_of(&disk.root());
        disk.check_refused(ErrorCode::cycle, "node.children", &disk.element(disk.root().children));
    }
    SECTION("a node reached twice") {
        disk.element(disk.root().children, 1).word = disk.element(disk.root().children).word;
        disk.check_refused(ErrorCode::overlap, "node.children", &disk.element(disk.root().children, 1));
    }
    SECTION("checked data inside the header") {
        disk.element(mesh.index_offsets) = offsetof(ModelHeader, reference_count);
        disk.check_refused(ErrorCode::overlap, "mesh.index_offsets", &disk.element(mesh.index_offsets));
    }
    SECTION("key data inside the header") {
        mesh.node.controller_data.first.word = 4;
        disk.check_refused(ErrorCode::overlap, "node.controller_data", &mesh.node.controller_data);
    }
    SECTION("checked data that is rewritten later") {
        Ptr32<Node>& slot = disk.element(disk.root().children);
        disk.element(disk.header().names).word = slot.word + 1;
        disk.check_refused(ErrorCode::overlap, "node.children", &slot);
    }
    SECTION("each corner of a face") {
        U16& corner = disk.element(mesh.faces, 1).vertices[GENERATE(0, 1, 2)];
        corner = GENERATE(std::uint16_t{4}, std::uint16_t{0xFFFF});
        disk.check_refused(ErrorCode::bad_index, "face.vertices", &corner);
    }
    SECTION("a name index") {
        mesh.node.name_index = 999;
        disk.check_refused(ErrorCode::bad_index, "node.name_index", &mesh.node.name_index);
    }
    SECTION("a name that runs off the end") {
        disk.file.mdl.back() = std::byte{'x'};
        disk.element(disk.header().names).word = disk.sizes().content_size - 1;
        disk.check_refused(ErrorCode::malformed, "model.names", &disk.element(disk.header().names));
    }
    SECTION("key rows past their data") {
        ControllerKey& key = disk.element(mesh.node.controller_keys);
        key.rows = 500;
        disk.check_refused(ErrorCode::bad_index, "controller_key.rows", &key.rows);
    }
    SECTION("an attribute past its row") {
        mesh.row_offsets.normal = static_cast<std::int32_t>(mesh.row_size - 8);
        disk.check_refused(ErrorCode::out_of_bounds, "mesh.row_offsets", &mesh.row_offsets.normal);
    }
    SECTION("rows past the MDX") {
        disk.tail().first_row = disk.sizes().mdx_size - 4;
        disk.check_refused(ErrorCode::out_of_bounds, "mesh.first_row", &disk.tail().first_row);
    }
    SECTION("a leaf's face") {
        AabbBox& leaf = disk.at(disk.at(disk.fields<AabbFields>().root).left);
        leaf.face = 2;
        disk.check_refused(ErrorCode::bad_index, "aabb.box.face", &leaf.face);
    }
    SECTION("a bone map longer than its binds") {
        disk.fields<SkinFields>().bind_rotations.sizes[0] = 1;
        disk.check_refused(ErrorCode::malformed, "skin.bone_map", &disk.fields<SkinFields>().bone_map);
    }
    SECTION("an unknown type of geometry node") {
        mesh.node.type = NodeType{0x23};
        disk.check_refused(ErrorCode::malformed, "node.type", &mesh);
    }
    SECTION("a wrong owner") {
        mesh.node.owner.word = 3;
        disk.check_refused(ErrorCode::malformed, "node.owner", &mesh.node.owner);
    }
}

TEST_CASE("A bad index is found at every place in a list of any length") {
    const std::size_t triangles = GENERATE(1, 2, 3, 8, 11, 30);
    ModelDesc model = test::quad_model("all");
    model.nodes[1].mesh.triangles.assign(triangles, {{0, 1, 3}});
    Disk disk{model};
    U16* const indices = &disk.at<U16>(disk.element(disk.mesh().index_offsets));
    for (std::size_t place = 0; place < 3 * triangles; ++place) {
        indices[place] = 4;
        disk.check_refused(ErrorCode::bad_index, "mesh.indices", &indices[place]);
        indices[place] = 3;
    }
    CHECK(disk.load());
}

TEST_CASE("Each limit refuses by name, and loading goes on working") {
    Disk disk;
    CHECK_THAT(refusal(disk.load({.limits = {.file_bytes = 1000}})).message, Contains("file_bytes"));
    CHECK_THAT(refusal(disk.load({.limits = {.tree_depth = 1}})).message, Contains("tree_depth"));
    {
        const Block hog = must(disk.arena.allocate(disk.arena.capacity() - 1024));
        CHECK_THAT(to_string(refusal(disk.load())), Contains("all.mdl") && Contains("arena is full"));
    }
    CHECK(disk.load());
}

TEST_CASE("Many meshes that share one large table are refused before the work grows") {
    ModelDesc model = wide_model(200);
    model.nodes[1].mesh.triangles.assign(5000, {{0, 1, 2}});
    Disk disk{model};
    for (std::size_t index = 0; index < 200; ++index) {
        auto& mesh = reinterpret_cast<MeshNode&>(disk.at(disk.element(disk.root().children, index)));
        mesh.faces.first.word = disk.mesh().faces.first.word;
        mesh.faces.sizes[0] = 5000;
    }
    CHECK_THAT(refusal(disk.load()).message, Contains("sharing limit"));
}

TEST_CASE("Every prefix of either file is refused") {
    Disk disk{test::two_bone_model("all")};
    const std::span<const std::byte> mdl = disk.file.mdl, mdx = disk.file.mdx;
    std::size_t loaded = 0;
    for (std::size_t size = 0; size < mdl.size(); ++size) {
        test::Bytes prefix(mdl.begin(), mdl.begin() + static_cast<std::ptrdiff_t>(size));
        loaded += Image::load(disk.arena, "all.mdl", prefix, mdx).has_value();
        // Also with a header that admits to the cut, so that the walk itself meets the end. Padding may go.
        if (size < sizeof(FileHeader) || size + 4 > mdl.size()) continue;
        reinterpret_cast<FileHeader&>(prefix[0]).content_size = static_cast<std::uint32_t>(size - sizeof(FileHeader));
        loaded += Image::load(disk.arena, "all.mdl", prefix, mdx).has_value();
    }
    for (std::size_t size = 0; size < mdx.size(); ++size)
        loaded += Image::load(disk.arena, "all.mdl", mdl, mdx.first(size)).has_value();
    CHECK(loaded == 0);
    CHECK(disk.arena.bytes_in_use() == 0);
}

TEST_CASE("A model on disk finds its MDX in any case, and names it when it is missing or shrinks") {
    Disk disk;
    const test::ScratchFolder folder;
    const auto path = folder.write("modèle/Body.MDL", disk.file.mdl);
    const ModelFiles files = must(ModelFiles::at(path));
    CHECK_THAT(refusal(Image::load(disk.arena, files)).file, Contains("Body.mdx"));

    folder.write("modèle/bODY.Mdx", disk.file.mdx);
    CHECK(must(Image::load(disk.arena, files)).node_total() == 13);

    std::filesystem::resize_file(path, 500);
    CHECK_THAT(refusal(Image::load(disk.arena, files)).message, Contains("truncated while being read"));
    CHECK(disk.arena.bytes_in_use() == 0);
}

TEST_CASE("Other formats called .mdl are refused by name") {
    using namespace std::string_literals;
    const auto message_for = [](const std::string& start) {
        return refusal(identify(MemoryResource{"x.mdl", test::bytes_of(start)})).message;
    };
    CHECK_THAT(message_for(""), Contains("empty"));
    CHECK_THAT(message_for("IDST"), Contains("truncated"));
    CHECK_THAT(message_for("IDST\x0A\0\0\0"s), Contains("GoldSrc"));
    CHECK_THAT(message_for("IDST\x35\0\0\0"s), Contains("53") && Contains("Titanfall 2"));
    CHECK_THAT(message_for("IDST\xE3\x09\0\0"s), Contains("Bloodlines"));
    CHECK_THAT(message_for("TSDI\0\0\0\x30"s), Contains("Xbox 360"));
    CHECK_THAT(message_for("MDLX"), Contains("Warcraft"));
    CHECK_THAT(message_for("version https://git-lfs"), Contains("LFS"));
    CHECK(must(identify(MemoryResource{"x.mdl", test::bytes_of("# text")})).text);
}
