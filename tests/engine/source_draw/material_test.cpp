// From a VMT's text to a draw item's terms. tests/render/source_pixels_test.cpp draws them.
#include "exhibit.hpp"

#include "support/allocations.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/engine/material_info.hpp>

#include <thread>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

struct Swatch : Exhibit {
    Swatch() {
        for (const char* name : {"base", "bump", "cube", "mask", "other"})
            add_vtf(name);
        files.add("materials/solid.vtf", vtf_file({.image = Bytes(4)}));
        files.add("materials/film.vtf", vtf_file({.frames = 3, .image = Bytes(12)}));
    }

    /// The first value of a parameter wins, so `parameters` may name another base texture.
    Material with(const std::string& parameters, const std::string& shader = "VertexLitGeneric") {
        add_material("skin", shader + " { " + parameters + " $basetexture base }");
        show();
        return draw().at(0).material;
    }
    ExtraTerms terms(const std::string& parameters, const std::string& shader = "VertexLitGeneric") {
        return *with(parameters, shader).extra;
    }
    Material at(double seconds) {
        instance->set_clock(seconds);
        return draw().at(0).material;
    }
    /// What the proxies leave in `$selfillumtint`, which is drawn as it is.
    glm::vec3 result_of(const std::string& proxies, double seconds = 0) {
        with("$selfillum 1 $two 2 $v \"[1.5 3 4]\" $zero \"[0 0 0]\" $n 0.0 Proxies { " + proxies + " }");
        return at(seconds).glow_tint;
    }
    source::Controls& controls() { return *instance->as<source::Controls>(); }
};

const std::string phong = "$phong 1 $bumpmap bump ";

}  // namespace

TEST_CASE_METHOD(Swatch, "State and UV parameters become the one description") {
    CHECK(with("").base->origin.ends_with("base.vtf"));
    CHECK(terms("") == ExtraTerms{});
    CHECK(with("$nocull 1").two_sided);
    CHECK(with("$halflambert 1").shading == Shading::half_lambert);
    CHECK(with("$bumpmap bump").normal_map != nullptr);
    CHECK(list.items[0].layout.tangent);
    CHECK(with("$basetexturetransform \"center 0 0 scale 2 1 rotate 0 translate .5 0\"").uv_transform[0] ==
          glm::vec3{2, 0, 0.5F});
    CHECK(close(with("$color \"[.5 .96 2]\"").colour, {0.2195F, 1, 2}));

    add_material("skin", "VertexLitGeneric { $no_draw 1 }");
    show();
    CHECK(draw().empty());
}

TEST_CASE_METHOD(Swatch, "Base alpha is opacity only when a material blends or tests, and no mask has claimed it") {
    CHECK_FALSE(with("").base_is_opacity);
    CHECK_FALSE(with("$additive 1").base_is_opacity);
    CHECK(with("$additive 1 $translucent 1").blend == Blend::additive);
    CHECK(with("$alpha .5").blend == Blend::alpha);
    CHECK(with("$alpha .5").base_is_opacity);
    CHECK_FALSE(with("$translucent 1").depth_write);
    CHECK(with("$translucent 1 $basetexture solid").blend == Blend::opaque);
    CHECK(with("$translucent 1 $alphatest 1").blend == Blend::opaque);
    CHECK(with("$alphatest 1 $alphatestreference .25").alpha_cutoff == Approx(0.248).margin(0.001));
    for (const std::string claim :
         {"$selfillum 1", "$blendtintbybasealpha 1", "$basealphaenvmapmask 1", "$phong 1 $basemapalphaphongmask 1"})
        CHECK_FALSE(with(claim + " $alpha .5").base_is_opacity);
    CHECK(with("$selfillum 1 $alphatest 1").alpha_cutoff < 0);
    CHECK(with(phong + "$selfillum 1 $alphatest 1").alpha_cutoff > 0);
}

TEST_CASE_METHOD(Swatch, "Each path masks its reflection in its own way") {
    const auto mask = [&](const std::string& parameters) { return with(parameters + " $envmap cube").reflection; };
    CHECK(mask("") == Mask::full);
    CHECK(mask("$basealphaenvmapmask 1") == Mask::inverse_base_alpha);
    CHECK(mask("$basealphaenvmapmask 1 $basetexture solid") == Mask::full);
    CHECK(mask("$envmapmask mask") == Mask::mask_texture);
    CHECK(mask("$envmapmask absent") == Mask::off);
    CHECK(mask("$bumpmap bump $envmapmask mask") == Mask::off);
    CHECK(mask("$bumpmap bump $envmapmask mask $normalmapalphaenvmapmask 1") == Mask::normal_alpha);
    CHECK(mask(phong) == Mask::base_alpha);
    CHECK(mask(phong + "$invertphongmask 1") == Mask::inverse_base_alpha);
    CHECK(mask(phong + "$basetexture absent") == Mask::off);
    CHECK(terms(phong + "$envmap cube $normalmapalphaenvmapmask 1 $invertphongmask 1").invert_reflection_mask);
    CHECK(terms("$envmap cube $envmapmask mask $selfillum 1 $selfillummask other")
              .reflection_mask->origin.ends_with("mask.vtf"));
    CHECK(close(with("$basetexture \"\" $envmap cube").colour, glm::vec3{0}));

    CHECK(with("$envmap env_cubemap").reflection == Mask::off);
    instance->set_environment_map(std::make_shared<Texture>());
    CHECK(draw().at(0).material.reflection == Mask::full);
}

TEST_CASE_METHOD(Swatch, "Highlights, glow and detail follow the path") {
    CHECK(with("$phong 1").specular == glm::vec3{0});
    CHECK(with(phong).specular_exponent == 150);
    CHECK(with(phong + "$phongexponent 40 $phongexponenttexture mask").specular_exponent == 40);
    CHECK(terms(phong + "$phongexponent 40 $phongexponenttexture mask $phongexponentfactor 9").exponent_scale == 9);
    CHECK_FALSE(terms(phong + "$phongexponenttexture mask $phongalbedotint 1 $phongtint .5").base_tints_highlight);
    CHECK(terms("$rimlight 1").rim_exponent == 0);
    CHECK(terms(phong + "$rimlight 1 $rimlightexponent .1").rim_exponent == 1);
    CHECK(terms(phong + "$compress mask").wrinkle_colours[0] == nullptr);

    CHECK(with("$selfillum 1").glow == Mask::base_alpha);
    CHECK(with("$selfillum 1 $basetexture solid").glow == Mask::off);
    CHECK(with("$selfillum 1 $basetexture solid $selfillummask mask").glow == Mask::mask_texture);
    CHECK(with("$selfillum 1 $bumpmap bump $selfillummask mask").glow == Mask::base_alpha);
    CHECK(with("$selfillum 1 $blendtintbybasealpha 1").tint == Mask::full);

    CHECK(terms("$detail mask $detailscale \"[2 3]\"").detail_transform[1] == glm::vec3{0, 3, 0});
    CHECK(terms("$detail mask $detailblendmode 8").detail_blend == DetailBlend::multiply);
    CHECK(terms(phong + "$detail mask $detailblendmode 8").detail == nullptr);
    CHECK(terms("$bumpmap bump $detail mask $detailblendmode 5").detail == nullptr);
    CHECK(terms(phong + "$detail mask $detailtint .5").detail_tint == glm::vec3{1});
}

TEST_CASE_METHOD(Swatch, "Other shaders have terms of their own, or a stand-in and a note") {
    CHECK(terms("$texture2 mask", "UnlitTwoTexture").detail_blend == DetailBlend::multiply);
    CHECK(with("$bumpmap bump", "Teeth").specular_mask == Mask::base_alpha);
    CHECK(terms("$iris mask", "SDK_Eyes_DX9").eye == EyeShading::painted);
    CHECK(terms("$iris mask $dilation .9", "EyeRefract").dilation == Approx(1));
    CHECK(check().empty());

    CHECK(with("$normalmap bump", "Refract").blend == Blend::alpha);
    CHECK(check().at(0).rule == "stand-in-shader");
    CHECK(with("$envmap cube", "PBR").environment_tint.x < 0.1F);
    CHECK(with(phong, "VetexLitGeneric").specular != glm::vec3{0});
    const Finding note = check().at(0);
    CHECK(note.rule == "unknown-shader");
    CHECK(note.severity == Severity::note);
    CHECK_THAT(note.message, Catch::Contains("vetexlitgeneric"));
}

TEST_CASE_METHOD(Swatch, "Each proxy gives its result") {
    const auto [proxy, seconds, expected] = GENERATE(table<std::string, double, glm::vec3>({
        {"Equals { srcVar1 $two", 0, {2, 2, 2}},
        {"Equals { srcVar1 \"$V[1]\"", 0, {3, 3, 3}},
        {"Add { srcVar1 $v srcVar2 $two", 0, {3.5F, 5, 6}},
        {"Subtract { srcVar1 $v srcVar2 1", 0, {0.5F, 2, 3}},
        {"Multiply { srcVar1 $v srcVar2 $v", 0, {2.25F, 9, 16}},
        {"Divide { srcVar1 $v srcVar2 \"[3 0 2]\"", 0, {0.5F, 3, 2}},
        {"Abs { srcVar1 -3", 0, {3, 3, 3}},
        {"Frac { srcVar1 $v", 0, {0.5F, 0, 0}},
        {"Int { srcVar1 $v", 0, {1, 3, 4}},
        {"Clamp { srcVar1 $v min $two max 3.5", 0, {2, 3, 3.5F}},
        {"LessOrEqual { srcVar1 $two srcVar2 2 lessEqualVar $v greaterVar $zero", 0, {1.5F, 3, 4}},
        {"SelectFirstIfNonZero { srcVar1 $zero srcVar2 $v", 0, {1.5F, 3, 4}},
        {"CurrentTime {", 7, {7, 7, 7}},
        {"LinearRamp { initialValue 1 rate $two", 3, {7, 7, 7}},
        {"Sine { sineMin 2 sineMax 6 sinePeriod 4 timeOffset 1", 4000002, {6, 6, 6}},
        {"UniformNoise { minVal 5 maxVal 5", 1, {5, 5, 5}},
        {"BurnLevel {", 0, {0, 0, 0}},
        {"PlayerColor {", 0, {0.243F, 0.345F, 0.416F}},
        {"NoSuchProxy {", 0, {1, 1, 1}},
        {"Add { srcVar1 $v", 0, {1, 1, 1}},
        {"Equals { srcVar1 $basetexture", 0, {1, 1, 1}},
    }));
    INFO(proxy);
    CHECK(close(result_of(proxy + " resultVar $selfillumtint }", seconds), expected));
}

TEST_CASE_METHOD(Swatch, "Proxies run in order, keep their variables' types, and remember their results") {
    const std::string show_n = "Equals { srcVar1 $n resultVar $selfillumtint }";
    CHECK(close(result_of("Equals { srcVar1 $v resultVar $n }" + show_n), glm::vec3{1.5F}));
    CHECK(close(result_of(show_n + "Equals { srcVar1 $two resultVar $n }"), glm::vec3{2}));
    CHECK(close(result_of("Equals { srcVar1 $two resultVar $selfillumtint[1] }"), {1, 2, 1}));

    const float first = result_of("Add { srcVar1 $n srcVar2 1 resultVar $n }" + show_n).x;
    CHECK(at(0).glow_tint.x == first);
    CHECK(at(1).glow_tint.x == first + 1);

    std::string many;
    for (int count = 0; count < 300; ++count)
        many += "Equals { srcVar1 " + std::to_string(count) + " resultVar $selfillumtint }";
    CHECK(result_of(many).x == 255);
}

TEST_CASE_METHOD(Swatch, "Proxies move textures, step their frames and hide meshes") {
    with("$basetexture film Proxies { AnimatedTexture { animatedTextureVar $baseTexture "
         "animatedTextureFrameNumVar $frame animatedTextureFrameRate 2 } "
         "TextureScroll { textureScrollVar $basetexturetransform textureScrollRate .5 textureScrollAngle 90 } }");
    CHECK(at(1.25).base_frame == 2);
    CHECK(at(2.5).base_frame == 2);
    CHECK(at(1.5).base_frame == 0);
    CHECK(close(at(2.5).uv_transform[1], {0, 1, 0.25F}));

    with("$turn 90 Proxies { TextureTransform { rotateVar $turn resultVar $basetexturetransform } }");
    CHECK(close(at(0).uv_transform[0], {0, -1, 1}));

    with("Proxies { CurrentTime { resultVar $no_draw } }");
    instance->set_clock(1);
    CHECK(draw().empty());
}

TEST_CASE_METHOD(Swatch, "A patch keeps its base's proxies, unless it has its own") {
    files.add("materials/b.vmt", "UnlitGeneric { \">=dx90\" { Proxies { Equals { srcVar1 .5 resultVar $alpha } } } }");
    CHECK(with("include materials/b.vmt", "patch").colour.a == 0.5F);
    CHECK(with("include materials/b.vmt insert { proxies { BurnLevel { resultVar $alpha } } }", "patch").colour.a == 0);
}

TEST_CASE_METHOD(Swatch, "A game value changes one instance, which batches again once it is withdrawn") {
    with("$detail mask $detailblendmode 6 Proxies { BurnLevel { resultVar $detailblendfactor } "
         "ModsOwn { resultVar $color } }");
    const DrawItem at_rest = list.items[0];
    CHECK(at_rest.batch_id != 0);
    CHECK(at_rest.material.extra->detail == nullptr);

    controls().set_game_value("burnlevel", glm::vec3{0.75F});
    controls().set_game_value("ModsOwn", glm::vec3{1, 0, 0});
    CHECK(draw().at(0).material.extra->detail_factor == 0.75F);
    CHECK(close(list.items[0].material.colour, {1, 0, 0}));
    CHECK(list.items[0].batch_id == 0);
    Instance other{instance->model()};
    CHECK(test::drawn(other).items.at(0).material.extra == at_rest.material.extra);

    controls().set_game_value("BurnLevel", {});
    controls().set_game_value("ModsOwn", {});
    CHECK(draw().at(0).batch_id == at_rest.batch_id);
}

TEST_CASE_METHOD(Swatch, "Each list keeps the terms of its own frame, and a warm frame allocates nothing") {
    with(phong + "Proxies { CurrentTime { resultVar $phongboost } }");
    DrawList lists[2];
    const auto frame = [&](int number) {
        lists[number % 2].clear();
        instance->set_clock(number);
        instance->collect(camera, lists[number % 2]);
    };
    const auto boost_in = [](const DrawList& of) { return of.items.at(0).material.extra->highlight_boost; };
    for (int number = 1; number < 5; ++number)
        frame(number);
    CHECK(allocations_in([&] { frame(5), frame(6); }) == 0);

    float drawn_meanwhile = 0;
    std::thread renderer{[&] { drawn_meanwhile = boost_in(lists[1]), lists[1].clear(); }};
    frame(8), frame(10);
    renderer.join();
    instance.reset();
    CHECK(drawn_meanwhile == 5);
    CHECK(boost_in(lists[0]) == 10);
}

TEST_CASE_METHOD(Swatch, "A replaced material's extra terms are copied, and their textures kept") {
    with("");
    auto ramp = std::make_shared<Texture>();
    const std::weak_ptr<Texture> watched = ramp;
    ExtraTerms own{.light_warp = ramp.get()};
    instance->replace_material(0, Material{.extra = &own});
    own = {};
    ramp.reset();
    draw();
    instance.reset();
    CHECK(list.items.at(0).material.extra->light_warp == watched.lock().get());
    CHECK_FALSE(watched.expired());
}

TEST_CASE_METHOD(Swatch, "Flexes give wrinkle weights to a material that has wrinkle maps") {
    model.flex_weights = {"frown"};
    model.flex_controllers = {{"frown", 0, 1}};
    model.flex_rules = {{0, {{source::FlexOpcode::controller, 0}}}};
    mesh().flexes = {{.deltas = {{.vertex = 1, .wrinkle = -0.5F}}, .wrinkles = true}};
    const bool has_maps = GENERATE(false, true);
    with(phong + (has_maps ? "$compress mask $stretch other" : ""));
    CHECK(list.wrinkles.empty());
    must(controls().set_flex("frown", 0.5F));
    draw();
    CHECK(list.wrinkles == (has_maps ? std::vector<float>{0, -0.25F, 0, 0} : std::vector<float>{}));
}

TEST_CASE_METHOD(Swatch, "A description tells what was read, what is missing and what is not honoured") {
    CHECK_FALSE(with("$bumpmap absent $treesway 1 $mine 3 Proxies { Sine { resultVar $mine } Odd {} }").missing);
    const MaterialInfo info = must(describe_materials(*instance->model())).at(0);
    CHECK(info.origin.ends_with("skin.vmt"));
    CHECK(info.shader == "vertexlitgeneric");
    for (const MaterialInfo::Parameter& parameter : info.parameters)
        CHECK(parameter.honoured == (parameter.name != "$treesway"));
    REQUIRE(info.textures.size() == 2);
    CHECK((info.textures[0].loaded && info.textures[0].origin.ends_with("base.vtf")));
    CHECK((!info.textures[1].loaded && info.textures[1].role == "$bumpmap" && info.textures[1].origin.empty()));
    CHECK((info.proxies.at(0).honoured && !info.proxies.at(1).honoured));
    CHECK(with("$basetexture absent").missing);

    files.remove("materials/models/props/skin.vmt");
    show();
    CHECK(draw().at(0).material.missing);
    CHECK_THAT(must(describe_materials(*instance->model())).at(0).error, Catch::Contains("models/props/skin.vmt"));
    CHECK(instance->model()->dependencies().back().tried ==
          std::vector<std::string>{"materials/models/props/skin.vmt"});
}

TEST_CASE_METHOD(Swatch,
                 "A Source instance has four lights, the dimmest apart, and the ambient cube that it is given") {
    with("");
    const Light lamps[] = {
        {.id = 1, .colour = glm::vec3{0.2F}},
        {.id = 2, .position = {0, 0, 9}, .colour = glm::vec3{9}, .shape = Light::Shape::spot, .direction = {0, 0, 1}},
        {.id = 3, .position = {1e6F, 0, 0}, .shape = Light::Shape::directional},
        {.id = 4, .position = {99, 0, 0}, .attenuation = {2, 0, 0}},
        {.id = 5, .colour = glm::vec3{0.4F}}};
    const AmbientCube cube{{{1, 0, 0}}};
    list.clear();
    list.shadow.emplace();
    instance->update(0, {.lights = lamps, .ambient_cube = &cube});
    instance->collect(camera, list);
    instance->collect(camera, list);
    const DrawItem& item = list.items.at(1);
    CHECK(item.lights.count == 3);
    CHECK(list.lights.at(item.fourth_light).id == 1);
    CHECK(list.ambient_cubes.size() == 1);
    CHECK(list.ambient_cubes.at(item.ambient_cube).sides[0].r == 1);
    CHECK(list.shadow_bounds.max == instance->bounds().max);

    CHECK(draw().at(0).fourth_light == -1);
    CHECK(list.items[0].ambient_cube == -1);
}
