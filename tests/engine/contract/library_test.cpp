// The promises of library.hpp and model.hpp, in both formats.
#include "support/catch.hpp"
#include "support/character.hpp"

#include "support/allocations.hpp"
#include "support/source_clips.hpp"
#include "support/texture_files.hpp"

#include <thread>

using namespace mdlrt;
using namespace mdlrt::test;
using Catch::Contains;

namespace {

using Names = std::vector<std::string_view>;

/// "body" inherits the clip "base_clip" from "base". Each has a clip of its own, and wears the texture "cloth".
struct Shelf {
    explicit Shelf(Format chosen) : format(chosen) {
        add("base");
        add("body", "base");
        files.add(texture_file(),
                  odyssey() ? tga_file(2, texture_side, texture_side, 32, Bytes(texture_bytes))
                            : convert::write_vtf(texture_side, texture_side, std::vector<std::uint8_t>(texture_bytes)));
        if (!odyssey()) files.add("materials/models/props/skin.vmt", "VertexLitGeneric { $basetexture cloth }");
    }

    bool odyssey() const { return format == Format::odyssey; }
    std::string path(const std::string& name) const { return odyssey() ? name : "models/" + name; }
    std::string texture_file() const { return odyssey() ? "cloth.tga" : "materials/cloth.vtf"; }

    /// Its clip "NAME_clip" moves the node "hand" 4 along +X in a second, with the event "grab" half way. The other
    /// nodes are "extra0" and so on. In Source the clip lies in an .ani.
    void add(const std::string& name, const std::string& parent = {}, int extra_nodes = 0) {
        const std::string clip = name + "_clip";
        if (odyssey()) {
            odyssey::ModelDesc model = quad_model(name, "cloth");
            model.nodes.push_back({.name = "hand"});
            for (int extra = 0; extra < extra_nodes; ++extra)
                model.nodes.push_back({.name = "extra" + std::to_string(extra)});
            model.animations = {slide_clip(clip, "hand", {4, 0, 0})};
            model.animations[0].events = {{0.5F, "grab"}};
            model.supermodel = parent;
            add_model(files, model);
            return;
        }
        SourceModel model = one_square();
        model.name = name + ".mdl";
        model.bones[1] = {"hand", 0};
        for (int extra = 0; extra < extra_nodes; ++extra)
            model.bones.push_back({"extra" + std::to_string(extra), 0});
        add_clip(model, {.name = clip, .frames = 2, .fps = 1, .tracks = {{1, {{0, 0, 0}, {4, 0, 0}}}}, .block = 1})
            .events = {{0.5F, "grab"}};
        if (!parent.empty()) model.includes = {path(parent) + ".mdl"};
        add_source(files, model);
    }

    Result<ModelRef> find(const std::string& name) const { return library->find(path(name)); }
    std::vector<Finding> check(const std::string& name) const {
        return library->check(must(ModelFiles::find(files, path(name))));
    }
    void reopen(const ResourceProvider& provider, LibraryOptions options) {
        options.load = log.options();
        library = std::make_unique<Library>(provider, std::move(options));
    }
    void check_empty() const {
        const LibraryMemory use = library->memory_use();
        CHECK(library->model_count() == 0);
        CHECK(use.arena + use.tables + use.textures == 0);
    }

    static constexpr int texture_side = 16;
    static constexpr std::size_t texture_bytes = std::size_t{4} * texture_side * texture_side;

    Format format;
    MemoryFiles files;
    WarningLog log;
    std::unique_ptr<Library> library = std::make_unique<Library>(files, LibraryOptions{log.options(), {1 << 22}});
};

Shelf shelf_of_each_format() {
    return Shelf{GENERATE(Format::odyssey, Format::source)};
}

template <class Reports>
std::ptrdiff_t count_of(const Reports& reports, std::string_view rule) {
    return std::count_if(reports.begin(), reports.end(), [&](const auto& each) { return each.rule == rule; });
}

const Texture* texture_drawn(const ModelRef& model) {
    Instance instance{model};
    return drawn(instance).items.at(0).material.base;
}

/// Serves the same files, but calls each "pak0#36".
struct Nameless final : ResourceProvider {
    struct File final : Resource {
        explicit File(ResourcePtr file) : inner(std::move(file)) {}
        std::uint64_t size() const noexcept override { return inner->size(); }
        Result<void> read(std::uint64_t at, std::span<std::byte> into) const override { return inner->read(at, into); }
        std::string_view origin() const noexcept override { return "pak0#36"; }
        ResourcePtr inner;
    };

    explicit Nameless(const ResourceProvider& files) : inner(files) {}
    Result<ResourcePtr> open(std::string_view name) const override {
        Result<ResourcePtr> file = inner.open(name);
        if (!file) return fail(ErrorCode::not_found, "pak0", "no");
        return std::make_unique<File>(std::move(*file));
    }
    const ResourceProvider& inner;
};

}  // namespace

TEST_CASE("A model is loaded once under any spelling, and goes with its last handle") {
    const Shelf shelf = shelf_of_each_format();
    {
        const ModelRef body = must(shelf.find("BODY.mdl"));
        const int opens = shelf.files.opens();
        CHECK(&*must(shelf.find("body")) == &*body);
        CHECK(shelf.files.opens() == opens);
        CHECK(body->name() == shelf.path("body"));
        CHECK(body->format() == shelf.format);
        CHECK((body->as<odyssey::Model>() != nullptr) == shelf.odyssey());
        CHECK((body->as<source::Model>() != nullptr) != shelf.odyssey());
        CHECK(body.variant(0) == &*body);
        CHECK(body.variant(1) == nullptr);
        CHECK(body.variant(-1) == nullptr);
        CHECK(body.lod_count() == 1);
    }
    shelf.check_empty();
}

TEST_CASE("A model lists its nodes, its clips and those of its chain") {
    Shelf shelf = shelf_of_each_format();
    const ModelRef body = must(shelf.find("body"));
    CHECK(body->chain() == Names{shelf.path("body"), shelf.path("base")});
    REQUIRE(body->clips().size() == 2);
    CHECK(body->clips()[0].name == "body_clip");
    CHECK(body->clips()[1].owner == shelf.path("base"));
    CHECK(body->clips()[1].duration == Approx(1));
    CHECK(body->clip_events(1).at(0).name == "grab");
    CHECK(body->clip_events(1).at(0).time == Approx(0.5));
    CHECK(body->clip_events(2).empty());
    CHECK(body->nodes()[0].parent == -1);
    CHECK(body->nodes()[body->find_node("hand").value()].parent == 0);
    CHECK(body->meshes()[0].vertex_count == 4);
    CHECK(body->bounds().max.y == 1);
}

TEST_CASE("A name finds the first node or clip that has it, in any case and in a table of any size") {
    Shelf shelf = shelf_of_each_format();
    const int size = GENERATE(2, 30);
    for (int link = 0; link < size; ++link)
        shelf.add("Link" + std::to_string(link), link + 1 < size ? "Link" + std::to_string(link + 1) : "", size);
    const ModelRef model = must(shelf.find("link0"));
    const std::size_t first_extra = model->nodes().size() - size;
    for (int number = 0; number < size; ++number) {
        CHECK(model->find_node("EXTRA" + std::to_string(number)) == first_extra + number);
        CHECK(model->find_clip("lINK" + std::to_string(number) + "_Clip") == static_cast<std::size_t>(number));
    }
    for (const char* name : {"", "extra", "extra0 ",
                             "link0\x7F"
                             "clip"}) {
        CHECK_FALSE(model->find_node(name));
        CHECK_FALSE(model->find_clip(name));
    }

    // A second file with a clip of the same name.
    shelf.files.add(shelf.path("twin.mdl"), shelf.files[shelf.path("link0.mdl")]);
    if (shelf.odyssey()) shelf.files.add("twin.mdx", shelf.files["link0.mdx"]);
    shelf.add("Link0", "twin", size);
    shelf.library->forget_all();
    const ModelRef twice = must(shelf.find("link0"));
    CHECK(twice->clips()[twice->find_clip("link0_clip").value()].owner == shelf.path("link0"));
}

TEST_CASE("A sampler holds its end, keeps its model, and like skinning refuses a span that is too short") {
    const Shelf shelf = shelf_of_each_format();
    std::optional<ModelRef> body = must(shelf.find("body"));
    const std::size_t hand = (*body)->find_node("hand").value();
    std::vector<Transform> pose((*body)->nodes().size());
    std::vector<glm::vec3> positions(4);
    CHECK(must((*body)->bind(""))->sample(0, pose));
    CHECK((*body)->skin(0, pose, positions));
    CHECK(positions[3].y == 1);
    CHECK_FALSE((*body)->skin(1, pose, positions));
    CHECK_FALSE((*body)->skin(0, std::span{pose}.subspan(1), positions));
    CHECK_FALSE((*body)->skin(0, pose, std::span{positions}.subspan(1)));
    CHECK(refusal((*body)->bind("fly")).code == ErrorCode::not_found);

    const std::unique_ptr<Sampler> sampler = must((*body)->bind("BASE_CLIP"));
    body.reset();
    CHECK(allocations_in([&] { sampler->sample(0.25F, pose); }) == 0);
    CHECK(pose[hand].position == at(1, 0, 0));
    CHECK(sampler->sample(9, pose));
    CHECK(pose[hand].position == at(4, 0, 0));
    CHECK_FALSE(sampler->sample(0, std::span{pose}.subspan(1)));
}

TEST_CASE("A refusal leaves the arena and the registry as they were") {
    Shelf shelf = shelf_of_each_format();
    SECTION("a chain that is too long") {
        for (int link = 0; link < 40; ++link)
            shelf.add("link" + std::to_string(link), "link" + std::to_string(link + 1));
        CHECK_THAT(refusal(shelf.find("link0")).message, Contains("chain_depth"));
    }
    SECTION("a file that is cut short") {
        shelf.files[shelf.path("body.mdl")].resize(500);
        CHECK(refusal(shelf.find("body")).code == ErrorCode::truncated);
    }
    SECTION("a full arena") {
        const Arena& arena = *shelf.library->arena();
        const Block hog = must(arena.allocate(arena.capacity() - 1024));
        CHECK(refusal(shelf.find("body")).code == ErrorCode::out_of_memory);
    }
    SECTION("a name that climbs out") {
        CHECK(refusal(shelf.find("../../body")).code == ErrorCode::not_found);
    }
    shelf.check_empty();
}

TEST_CASE("An arena that cannot be reserved fails each load") {
    Shelf shelf = shelf_of_each_format();
    shelf.reopen(shelf.files, {.arena = {0}});
    CHECK(shelf.library->arena() == nullptr);
    CHECK_THAT(refusal(shelf.find("base")).message, Contains("capacity"));
    shelf.check_empty();
}

TEST_CASE("A miss costs one search until it is forgotten") {
    Shelf shelf = shelf_of_each_format();
    CHECK(refusal(shelf.find("late")).code == ErrorCode::not_found);
    shelf.add("late");
    const int opens = shelf.files.opens();
    CHECK_FALSE(shelf.find("late"));
    CHECK(shelf.files.opens() == opens);

    SECTION("by name") {
        shelf.library->forget(shelf.path("LATE.mdl"));
    }
    SECTION("with the other misses") {
        shelf.library->forget_misses();
    }
    SECTION("with everything") {
        shelf.library->forget_all();
    }
    CHECK(shelf.find("late"));
}

TEST_CASE("What is forgotten is read afresh, and old handles keep theirs") {
    Shelf shelf = shelf_of_each_format();
    std::optional<ModelRef> old = must(shelf.find("base"));
    const Texture* const old_texture = texture_drawn(*old);
    shelf.add("base", {}, 3);
    shelf.library->forget(shelf.path("base"));
    const ModelRef fresh = must(shelf.find("base"));
    CHECK(fresh->nodes().size() == (*old)->nodes().size() + 3);
    CHECK(texture_drawn(fresh) == old_texture);

    shelf.library->forget(shelf.odyssey() ? "cloth" : shelf.texture_file());
    CHECK(texture_drawn(must(shelf.find("body"))) != old_texture);
    old.reset();
    CHECK(&*must(shelf.find("base")) == &*fresh);
}

TEST_CASE("A file opened by path is a private copy, whose chain and textures are found by name") {
    Shelf shelf = shelf_of_each_format();
    const ScratchFolder folder;
    for (const std::string_view extension : shelf.odyssey() ? Names{".mdx"} : Names{".vvd", ".dx90.vtx"})
        folder.write(std::string{"Copy"}.append(extension), shelf.files[shelf.path("body").append(extension)]);
    const auto path = folder.write("Copy.mdl", shelf.files[shelf.path("body.mdl")]);

    const ModelRef model = must(shelf.library->open(path));
    CHECK(model->chain() == Names{"Copy", shelf.path("base")});
    CHECK(texture_drawn(model) != nullptr);
    CHECK(&*must(shelf.library->open(path)) != &*model);
    CHECK(refusal(shelf.library->open(folder.path() / "absent.mdl")).code == ErrorCode::not_found);
}

TEST_CASE("A handle outlives its library and then finds no files, and a draw list outlives its instance") {
    Shelf shelf = shelf_of_each_format();
    DrawList list;
    {
        ModelRef body = must(shelf.find("body"));
        shelf.library.reset();
        const int opens = shelf.files.opens();
        Instance instance{std::move(body)};
        instance.set_transform({{0, 5, 0}});
        list = drawn(instance);
        CHECK(shelf.files.opens() == opens);
    }
    CHECK(list.items.at(0).material.base == nullptr);
    CHECK(vertices_of(list).at(3).position.y == Approx(6));
}

TEST_CASE("A missing part of the chain is a warning, a dependency and one finding") {
    Shelf shelf = shelf_of_each_format();
    const std::string rule = shelf.odyssey() ? "missing-supermodel" : "missing-include";
    shelf.files.remove(shelf.path("base.mdl"));
    const ModelRef body = must(shelf.find("body"));
    CHECK(body->chain().size() == 1);
    CHECK(count_of(shelf.log.warnings, rule) == 1);

    std::vector<Dependency> needed = body->dependencies();
    CHECK(needed.front().origin == shelf.path("body.mdl"));
    CHECK(needed.back().origin == shelf.texture_file());
    std::erase_if(needed, [](const Dependency& each) { return !each.origin.empty(); });
    REQUIRE(needed.size() == 1);
    CHECK("missing-" + needed[0].kind == rule);

    const std::vector<Finding> findings = shelf.check("body");
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].rule == rule);
    CHECK(findings[0].file == shelf.path("body.mdl"));
    CHECK_THAT(findings[0].message, Contains("searched memory"));
}

TEST_CASE("A check finds a damaged model or texture, and leaves nothing behind") {
    Shelf shelf = shelf_of_each_format();
    CHECK(shelf.check("base").empty());
    shelf.files[shelf.texture_file()].resize(40);
    CHECK(count_of(shelf.check("base"), "bad-texture") == 1);

    shelf.files[shelf.path("body.mdl")].resize(300);
    const std::vector<Finding> refused = shelf.check("body");
    REQUIRE(refused.size() == 1);
    CHECK(refused[0].severity == Severity::error);
    CHECK(refused[0].rule == "load");
    shelf.check_empty();
}

TEST_CASE("A warning about a file that models share reaches the host once, and every check") {
    Shelf shelf = shelf_of_each_format();
    const std::string_view rule = shelf.odyssey() ? "txi-value" : "obsolete-sections";
    if (shelf.odyssey()) {
        shelf.files.add("cloth.txi", "fps fast");
    } else {
        SourceModel old = arm("base.mdl");
        old.version = 45;
        add_clip(old, slide("base_clip", {1, 0, 0}));
        add_source(shelf.files, old);
        // The writer makes no such sections.
        const auto& header = *reinterpret_cast<const source::Header*>(shelf.files["models/base.mdl"].data());
        const_cast<source::Animation&>(header.animations()[0]).section_frames = 5;
    }
    shelf.add("other", "base");
    CHECK(count_of(shelf.check("body"), rule) == 1);

    const Instance body{must(shelf.find("body"))}, other{must(shelf.find("other"))};
    CHECK(count_of(shelf.check("body"), rule) == 1);
    CHECK(count_of(shelf.log.warnings, rule) == 1);
}

TEST_CASE("Nothing depends on what a provider calls its files") {
    Shelf shelf = shelf_of_each_format();
    const Nameless nameless{shelf.files};
    shelf.reopen(nameless, {});
    CHECK(texture_drawn(must(shelf.find("body"))) != nullptr);
    CHECK(shelf.log.warnings.empty());

    shelf.add("orphan", "absent");
    must(shelf.find("orphan"));
    REQUIRE(shelf.log.warnings.size() == 1);
    CHECK(shelf.log.warnings[0].rule == (shelf.odyssey() ? "missing-supermodel" : "missing-include"));
    shelf.library.reset();
}

TEST_CASE("The host's own texture comes before the files', and is not the library's memory") {
    Shelf shelf = shelf_of_each_format();
    auto own = std::make_shared<Texture>();
    own->pixels.resize(4);
    shelf.reopen(shelf.files, {.supply_texture = [&](std::string_view) { return own; }});
    const ModelRef body = must(shelf.find("body"));
    CHECK(texture_drawn(body) == own.get());
    CHECK(shelf.library->memory_use().textures == 0);
}

TEST_CASE("A library that loads no materials opens none, and its models still draw") {
    Shelf shelf = shelf_of_each_format();
    shelf.reopen(shelf.files, {.load_materials = false});
    const ModelRef body = must(shelf.find("body"));
    const int opens = shelf.files.opens();
    CHECK(texture_drawn(body) == nullptr);
    CHECK(shelf.files.opens() == opens);
    CHECK(shelf.log.warnings.empty());
}

TEST_CASE("A library counts each thing that it holds once, for as long as it is in use") {
    Shelf shelf = shelf_of_each_format();
    {
        const ModelRef body = must(shelf.find("body")), base = must(shelf.find("base"));
        const LibraryMemory linked = shelf.library->memory_use();
        CHECK(linked.arena >= body->memory_use().blob + base->memory_use().blob);
        CHECK(linked.tables >= body->memory_use().tables + base->memory_use().tables);
        CHECK(linked.textures == 0);

        CHECK(texture_drawn(body) == texture_drawn(base));
        must(body->bind("base_clip"));
        shelf.library->forget_all();
        const LibraryMemory used = shelf.library->memory_use();
        const MemoryUse own = body->memory_use();
        CHECK(used.textures == texture_drawn(body)->pixels.capacity());
        CHECK(used.textures >= Shelf::texture_bytes);
        CHECK(std::min({own.clips, own.indices, own.drawing}) > 0);
        CHECK(used.tables > linked.tables + own.indices + own.drawing);
    }
    shelf.check_empty();
}

TEST_CASE("After a worker has preloaded a model, the game's thread opens no file") {
    Shelf shelf = shelf_of_each_format();
    if (shelf.odyssey()) {
        // Only instances hold these, and one refers back to the model itself.
        odyssey::ModelDesc body = quad_model("body", "cloth"), pet = quad_model("pet", "fur");
        body.supermodel = "base";
        body.nodes.push_back(node_of(odyssey::NodeType::reference, "pet"));
        body.nodes.back().reference.model = "pet";
        pet.nodes.push_back(node_of(odyssey::NodeType::reference, "owner"));
        pet.nodes.back().reference.model = "body";
        pet.nodes.push_back(node_of(odyssey::NodeType::emitter, "sparks"));
        pet.nodes.back().emitter.texture = "spark";
        pet.nodes.back().emitter.chunk_model = "shard";
        for (const odyssey::ModelDesc& model : {body, pet, quad_model("shard"), quad_model("body_x", "far")})
            add_model(shelf.files, model);
        for (const char* name : {"fur.tga", "spark.tga", "far.tga"})
            shelf.files.add(name, shelf.files["cloth.tga"]);
    }
    {
        std::optional<ModelRef> body;
        Result<void> preloaded;
        std::thread{[&] { preloaded = body.emplace(must(shelf.find("body"))).preload(Names{"base_clip"}); }}.join();
        must(preloaded);
        const int opens = shelf.files.opens();
        const MemoryUse before = (*body)->memory_use();

        Instance instance{must(shelf.find("body"))};
        must(instance.play("base_clip"));
        instance.update(0.5F);
        CHECK(drawn(instance).items.at(0).material.base != nullptr);
        CHECK(shelf.files.opens() == opens);
        const MemoryUse after = (*body)->memory_use();
        CHECK(std::tie(after.clips, after.indices, after.drawing) ==
              std::tie(before.clips, before.indices, before.drawing));
        CHECK(refusal(body->preload(Names{"fly"})).code == ErrorCode::not_found);
    }
    shelf.check_empty();
}

TEST_CASE("Items share a batch id just while their mesh and material are the model's own") {
    const Shelf shelf = shelf_of_each_format();
    const auto id_of = [](Instance& instance) { return drawn(instance).items.at(0).batch_id; };
    Instance one{must(shelf.find("body"))}, another{one.model()}, different{must(shelf.find("base"))};
    another.set_transform({{1, 2, 3}});
    CHECK(id_of(one) != 0);
    CHECK(id_of(one) == id_of(another));
    CHECK(id_of(one) != id_of(different));
    another.set_alpha(0.5F);
    CHECK(id_of(another) == 0);
}

TEST_CASE("Threads find, preload, play, draw, forget and release at once", "[threads]") {
    Shelf shelf{Format::odyssey}, other{Format::source};
    add_model(shelf.files, every_type_model("base"));
    shelf.add("body_x", "base", 20);
    add_source(other.files, every_source_record());
    other.add("body", "base", 20);
    // The shelves' own libraries have a warning handler that is not safe from threads.
    Library kotor{shelf.files, {.arena = {1 << 24}}}, valve{other.files, {.arena = {1 << 24}}};
    const std::tuple<Library*, const char*, std::string_view> jobs[] = {
        {&kotor, "base", "all"},       {&valve, "models/fixture", "blend"},
        {&kotor, "body", "body_clip"}, {&valve, "models/body", "base_clip"},
        {&kotor, "body", "all"},       {&valve, "models/base", "base_clip"}};

    constexpr std::size_t rounds = 72, workers = 4;
    std::atomic<std::size_t> shown = 0;
    const auto work = [&](std::size_t worker) {
        DrawList list;
        for (std::size_t round = 0; round < rounds; ++round) {
            const auto [library, name, clip] = jobs[(round / 4 + worker / 2) % std::size(jobs)];
            Result<ModelRef> model = library->find(name);
            if (!model || (round % 3 == worker && !model->preload({&clip, 1}))) continue;
            Instance instance{*model};
            if (!instance.play(clip) || (*model)->find_node("absent")) continue;
            instance.update(0.1F);
            list.clear();
            instance.collect({}, list);
            shown += !list.items.empty() && !(*model)->bounds().empty() && library->memory_use().arena != 0 ? 1 : 0;
            if (round % 16 == worker) library->forget_all();
        }
    };
    std::vector<std::thread> threads;
    threads.reserve(workers);
    for (std::size_t worker = 0; worker < workers; ++worker)
        threads.emplace_back(work, worker);
    for (std::thread& thread : threads)
        thread.join();

    CHECK(shown == workers * rounds);
    for (const Library* library : {&kotor, &valve}) {
        CHECK(library->model_count() == 0);
        CHECK(library->memory_use().arena + library->memory_use().textures == 0);
    }
}

#ifdef MDLRT_COUNTS_THROWS

TEST_CASE("A sound load throws nothing, whatever it does not find") {
    Shelf shelf = shelf_of_each_format();
    SECTION("with all its files") {}
    SECTION("without its texture") {
        shelf.files.remove(shelf.texture_file());
    }
    SECTION("without its chain or its material") {
        shelf.files.remove(shelf.path("base.mdl"));
        if (!shelf.odyssey()) shelf.files.remove("materials/models/props/skin.vmt");
    }
    const std::size_t earlier_throws = throw_count();
    CHECK_FALSE(shelf.find("absent"));
    ModelRef body = must(shelf.find("body"));
    must(body.preload());
    CHECK_FALSE(body->bind("fly"));
    CHECK_FALSE(body->dependencies().empty());
    Instance instance{body};
    must(instance.play("body_clip"));
    instance.update(tick);
    CHECK(drawn(instance).items.size() == 1);
    CHECK(throw_count() == earlier_throws);

    // The count does see a throw.
    shelf.files[shelf.path("body.mdl")].resize(500);
    shelf.library->forget_all();
    CHECK_FALSE(shelf.find("body"));
    CHECK(throw_count() > earlier_throws);
}

#endif
