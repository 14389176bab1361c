// Items that are alike share a draw call, and the picture is as if they did not.
#include "render/counting_gl.hpp"
#include "support/pixels/picture.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/extra_terms.hpp>

#include <random>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

Matrix34 placed(float x, float y, float z = 0.0F, float scale = 1.0F) {
    return to_matrix({.position = {x, y, z}, .scale = scale});
}

/// Copies of a figure whose three meshes lie on one another: a rigid one, a skinned one and a streamed one. As in
/// Odyssey, each is blended by its texture's alpha and writes depth.
struct Crowd : Picture {
    std::array<std::shared_ptr<Texture>, 3> textures{texture_of(1, 1, {{255, 0, 0, 255}}),
                                                     texture_of(1, 1, {{0, 255, 0, 255}}),
                                                     texture_of(1, 1, {{0, 0, 255, 255}})};
    std::array<DrawItem, 3> meshes;
    Renderer counted = make_counted_renderer();

    Crowd() {
        const DrawItem square = add_square();
        const auto geometry = std::make_shared<Geometry>();
        geometry->vertices = square.geometry->vertices;
        geometry->indices = {0, 1, 2, 0, 2, 3, 0, 1, 2, 0, 2, 3};
        list.items.clear();
        geometry_ = geometry;
        constexpr Range triangles[]{{0, 6}, {6, 3}, {9, 3}};
        for (std::size_t index = 0; index < meshes.size(); ++index) {
            DrawItem& mesh = meshes[index] = square;
            mesh.geometry = geometry.get();
            mesh.indices = triangles[index];
            mesh.material = {.base = textures[index].get(), .blend = Blend::alpha, .base_is_opacity = true};
            mesh.batch_id = unique_id();
        }
    }

    /// `variety`, from 0 to 1, changes the figure's palette, stream and light.
    void add_figure(DrawList& to, const Matrix34& place, float variety = 0.0F) const {
        const auto next = [](const auto& array) { return static_cast<std::uint32_t>(array.size()); };
        std::array<DrawItem, 3> items = meshes;
        items[1].palette = {next(to.palettes), 2};
        items[2].stream = {next(to.stream), 4};
        for (DrawItem& item : items) {
            item.transform = place;
            item.lights = {next(to.lights), variety > 0.5F ? 1U : 0U};
        }
        to.items.insert(to.items.end(), items.begin(), items.end());
        to.palettes.insert(to.palettes.end(), {placed(variety, 0), placed(0, 0)});
        for (const glm::vec2 corner : {glm::vec2{0, 0}, {1, 0}, {1, 1}, {0, 1}})
            to.stream.push_back({.position = {corner * (1.0F - 0.5F * variety), 0.0F}});
        to.lights.push_back({.colour = glm::vec3{-0.5F * variety}, .ambient_only = true});
    }

    void add_row(int count) {
        for (int index = 0; index < count; ++index)
            add_figure(list, placed(0, 0, 1e-3F * static_cast<float>(index)));
    }

    /// Of a warm frame.
    GlCounts count_calls() {
        DrawStats stats;
        for (int frame = 0; frame < 2; ++frame) {
            take_gl_counts();
            paint([&] { stats = must(counted.draw(camera, list)); });
        }
        const GlCounts counts = take_gl_counts();
        CHECK(stats.draw_calls == counts.draw_calls);
        return counts;
    }

    /// What the list promises: each item in a call of its own, in order.
    Pixels paint_one_by_one() {
        std::vector<std::uint32_t> order;
        list.sort_into(order);
        DrawList single = list;
        return paint([&] {
            for (const std::uint32_t index : order) {
                single.items = {list.items[index]};
                must(renderer().draw(camera, single));
            }
        });
    }

private:
    std::shared_ptr<Geometry> geometry_;
};

}  // namespace

TEST_CASE_METHOD(Crowd, "Draw calls follow meshes, and not their copies") {
    if (GENERATE(false, true)) {
        for (DrawItem& mesh : meshes)
            mesh.batch_id = 0;  // As for a character with another texture.
    }
    add_row(10);
    const GlCounts few = count_calls();
    list.clear();
    add_row(200);
    const GlCounts many = count_calls();
    CHECK(few.draw_calls == meshes.size());
    CHECK(many.draw_calls == meshes.size());
    CHECK(many.calls <= few.calls + 2);  // Large palettes and streams are sent on their own.
    CHECK(shoot().triangles == 200 * 4);
}

TEST_CASE_METHOD(Crowd, "A colour, gaze, ambient cube or wrinkle of its own leaves a copy in its batch") {
    const ExtraTerms wrinkled{.wrinkle_colours = {textures[0].get(), textures[1].get()}};
    std::array<ExtraTerms, 2> equal_terms{wrinkled, wrinkled};
    list.ambient_cubes.resize(2);
    list.wrinkles = {0, 0, 0, 0, 1, 1, 1, 1};
    meshes[2].material.iris = textures[0].get();
    for (int index = 0; index < 2; ++index) {
        meshes[2].material.colour.r = static_cast<float>(index);
        meshes[2].material.iris_projection[0].w = static_cast<float>(index);
        meshes[2].material.extra = &equal_terms[index];
        meshes[2].ambient_cube = index;
        add_figure(list, placed(0.5F * static_cast<float>(index), 0, 0, 0.5F));
    }
    CHECK(count_calls().draw_calls == meshes.size());
}

TEST_CASE_METHOD(Crowd, "Each further draw costs at most six GL calls") {
    // Nothing that shows through can be batched, and each mesh here needs its own program, vertex array and texture.
    for (DrawItem& mesh : meshes)
        mesh.material.colour.a = 0.5F;
    add_row(10);
    const GlCounts few = count_calls();
    add_row(100);
    const GlCounts many = count_calls();
    REQUIRE(many.draw_calls == few.draw_calls + 100 * meshes.size());
    CHECK(many.calls - few.calls <= 6 * (many.draw_calls - few.draw_calls));
}

TEST_CASE_METHOD(Crowd, "A mixed crowd looks as it does item by item, from one list or several, whatever its ids") {
    std::mt19937 random{GENERATE(range(1U, 13U))};
    const auto fraction = [&] { return static_cast<float>(random() % 1000) / 1000.0F; };
    const auto misty = texture_of(2, 1, {{255, 255, 0, 100}, {255, 255, 0, 255}});
    const ExtraTerms fading{.detail = misty.get(), .detail_blend = DetailBlend::fade};
    const ExtraTerms wrinkled{.wrinkle_colours = {textures[0].get(), textures[1].get()}};
    list.ambient_cubes.push_back({{{}, {}, {}, {}, {0.2F, 0.3F, 0.4F}}});
    list.sun_colour = glm::vec3{0.6F};
    const auto alter = [&](DrawItem& item, DrawList& its_list) {
        switch (random() % 60) {
        case 0: item.material.base = misty.get(); break;
        case 1: item.material.base = textures[random() % textures.size()].get(); break;
        case 2: item.material.colour = {1.0F, 0.5F, 1.0F, 0.5F}; break;
        case 3: item.material.blend = Blend::additive; break;
        case 4: item.material.depth_write = false; break;
        case 5: item.material.depth_test = false; break;
        case 6: item.material.emissive.g = fraction(); break;
        case 7: item.material.diffuse = glm::vec3{fraction()}; break;
        case 8: its_list.stream.back().colour.a = 0.0F; break;
        case 9: item.pass = Pass::rooms; break;
        case 10: item.batch_id = meshes[random() % meshes.size()].batch_id; break;
        case 11: item.batch_id = 0; break;
        case 12:
        case 13:
        case 14:
            item.pass = Pass::translucent;
            item.distance = static_cast<float>(random() % 3);
            item.material.colour.a = 0.5F;
            break;
        case 15: item.material.extra = &fading; break;
        case 16: item.ambient_cube = 0; break;
        case 17: item.fourth_light = static_cast<int>(item.lights.first); break;
        case 18: item.shadow_only = true; break;
        case 19:
            item.material.extra = &wrinkled;
            its_list.wrinkles.resize(its_list.stream.size() - 4);
            its_list.wrinkles.resize(its_list.stream.size(), fraction());
            break;
        default: break;
        }
    };

    std::array<DrawList, 3> parts{list, list, list};
    for (int index = 0; index < 30; ++index) {
        // No two figures are at one depth.
        const Matrix34 place =
            placed(0.6F * fraction(), 0.6F * fraction(), 0.05F * static_cast<float>(index * 7 % 30), 0.4F);
        const float variety = fraction();
        const std::mt19937 before = random;
        for (DrawList* const to : {&list, &parts[index / 10]}) {
            random = before;
            add_figure(*to, place, variety);
            for (DrawItem& item : std::span{to->items}.last(meshes.size()))
                alter(item, *to);
        }
    }
    const Pixels expected = paint_one_by_one();
    DrawStats whole, joined;
    const DrawList* const lists[]{&parts[0], &parts[1], &parts[2]};
    CHECK((paint([&] { whole = must(renderer().draw(camera, list)); }) == expected));
    CHECK((paint([&] { joined = must(renderer().draw_lists(camera, lists)); }) == expected));
    CHECK(whole.draw_calls < list.items.size());
    CHECK(joined.draw_calls == whole.draw_calls);
}

TEST_CASE_METHOD(Crowd, "At one depth, the later of a model's layers or of a host's own items wins") {
    const auto add = [&](std::size_t mesh, std::size_t texture, const Matrix34& place) -> DrawItem& {
        DrawItem& item = list.items.emplace_back(meshes[mesh]);
        item.material.base = textures[texture].get();
        item.transform = place;
        return item;
    };
    SECTION("a mesh, though an earlier copy had it alone") {
        add(1, 1, placed(5, 5));
        add(0, 0, placed(0, 0));
        add(1, 1, placed(0, 0));
    }
    SECTION("a second layer") {
        add(0, 1, placed(5, 5));
        add(0, 0, placed(0, 0));
        add(0, 1, placed(0, 0));
    }
    SECTION("items with no id") {
        add(0, 1, placed(5, 5)).batch_id = 0;
        add(0, 0, placed(0, 0)).batch_id = 0;
        add(0, 1, placed(0.25F, 0)).batch_id = 0;
    }
    shoot();
    CHECK(at(0.75F, 0.25F) == green);
}

TEST_CASE_METHOD(Crowd, "A texture is solid only if no texel lets anything through") {
    using Block = std::vector<Texel>;
    constexpr Texel zeros{}, ones{255, 255, 255, 255};
    const auto [format, block, solid] = GENERATE_COPY(table<PixelFormat, Block, bool>({
        {PixelFormat::rgba8, {ones}, true},
        {PixelFormat::rgba8, {{255, 255, 255, 254}}, false},
        {PixelFormat::bc1, {{1, 0, 0, 0}, ones}, true},
        {PixelFormat::bc1, {zeros, {0x99, 0x66, 0x99, 0x66}}, true},
        {PixelFormat::bc1, {zeros, {0, 0, 0, 0xC0}}, false},
        {PixelFormat::bc2, {ones, ones, zeros, zeros}, true},
        {PixelFormat::bc2, {ones, {255, 255, 255, 0xEF}, zeros, zeros}, false},
        {PixelFormat::bc3, {{255, 0, 0, 0}, zeros, zeros, zeros}, true},
        {PixelFormat::bc3, {{0, 0, 255, 255}, ones, zeros, zeros}, true},
        {PixelFormat::bc3, {{255, 0, 255, 255}, ones, zeros, zeros}, false},
        {PixelFormat::bc3, {{255, 255, 0, 0}, {0, 0, 0, 0xC0}, zeros, zeros}, false},
    }));
    const auto texture = texture_of(1, 1, block);
    texture->format = format;
    texture->frames = 1;
    meshes[1].material.base = texture.get();
    add_row(3);
    CHECK((shoot().draw_calls == meshes.size()) == solid);
}

TEST_CASE_METHOD(Crowd, "A crowd too large for the smallest buffer texture is drawn in pages") {
    constexpr int columns = Picture::side, count = 5 * columns * columns;
    constexpr float cell = 1.0F / columns;
    for (int index = 0; index < count; ++index) {
        const auto x = static_cast<float>(index % columns), y = static_cast<float>(index / columns % columns);
        add_figure(list, placed(x * cell, y * cell, 1e-5F * static_cast<float>(index), cell),
                   static_cast<float>(index % 7) / 7.0F);
    }
    const GlCounts counts = count_calls();
    const std::size_t pages = counts.texture_buffer_bytes / guaranteed_texture_buffer_bytes + 1;
    CHECK(pages >= 3);
    CHECK(counts.largest_texture_buffer == guaranteed_texture_buffer_bytes);
    CHECK(counts.draw_calls <= (pages + 1) * meshes.size());
    CHECK((paint([&] { must(counted.draw(camera, list)); }) == paint([&] { must(renderer().draw(camera, list)); })));
}

TEST_CASE_METHOD(Crowd, "A range that items share is sent once, and one too long for a page is still drawn") {
    const std::uint32_t length = GENERATE(9000U, 30000U);
    list.stream.resize(length);
    list.stream[1].position = {0.5F, 0, 0};
    list.stream[2].position = {0.5F, 1, 0};
    list.stream[3].position = {0, 1, 0};
    list.palettes.resize(256);
    meshes[0].stream = {0, length};
    meshes[0].palette = {0, 256};
    if (GENERATE(false, true)) meshes[0].geometry = nullptr;
    list.items.assign(8, meshes[0]);
    list.items.back().transform = placed(0.5F, 0);
    list.items.back().material.colour.r = 0.5F;

    const GlCounts counts = count_calls();
    CHECK(counts.texture_buffer_bytes < guaranteed_texture_buffer_bytes / 2);
    CHECK(at(0.4F, 0.2F) == red);
    CHECK(at(0.9F, 0.2F) == Rgb{128, 0, 0});
    CHECK(at(0.1F, 0.8F) == (meshes[0].geometry != nullptr ? red : black));
}

TEST_CASE_METHOD(Picture, "Meshes that start at different rows of a geometry read their own") {
    add_square().indices = {0, 3};
    DrawItem upper = list.items[0];
    upper.layout.position.offset += upper.layout.position.stride;
    upper.layout.normal = upper.layout.uv = {};
    upper.material.colour = {0, 1, 0, 1};
    list.items.push_back(upper);
    shoot();
    CHECK(at(0.5F, 0.2F) == white);
    CHECK(at(0.5F, 0.8F) == green);
    CHECK(at(0.2F, 0.5F) == black);
}

TEST_CASE_METHOD(Picture, "No lists are an empty frame, and a null one is refused") {
    CHECK(must(renderer().draw_lists(camera, {})).draw_calls == 0);
    const DrawList* const lists[]{&list, nullptr};
    CHECK(refusal(renderer().draw_lists(camera, lists)).code == ErrorCode::invalid_argument);
}
