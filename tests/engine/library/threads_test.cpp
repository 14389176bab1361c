// Meant for ThreadSanitizer, which sees the races that the assertions cannot.
#include "support/odyssey_fixtures.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>

#include "support/catch.hpp"

#include <thread>

using namespace mdlrt;

TEST_CASE("Threads find, play, draw, forget and release at once", "[threads]") {
    test::MemoryFiles files;
    test::add_model(files, test::every_type_model("base"));
    for (const char* name : {"body", "body_x"}) {
        odyssey::ModelDesc body = test::two_bone_model(name, "missing");
        body.supermodel = "base";
        test::add_model(files, body);
    }
    const std::pair<const char*, const char*> clips[] = {{"base", "all"}, {"body", "bend"}, {"body", "all"}};

    Library library{files, {.arena = {1 << 24}}};
    constexpr int rounds = 60;
    std::atomic<int> drawn = 0;
    const auto work = [&](std::size_t worker) {
        DrawList list;
        for (std::size_t round = 0; round < rounds; ++round) {
            const auto [name, clip] = clips[(round / 4 + worker / 2) % std::size(clips)];
            const Result<ModelRef> model = library.find(name);
            if (!model) continue;
            Instance instance{*model};
            if (!instance.play(clip)) continue;
            instance.update(0.1F);
            list.clear();
            instance.collect({}, list);
            drawn += list.items.empty() ? 0 : 1;
            if (round % 16 == worker) library.forget_all();
        }
    };
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (std::size_t worker = 0; worker < 4; ++worker)
        threads.emplace_back(work, worker);
    for (std::thread& thread : threads)
        thread.join();

    CHECK(drawn == 4 * rounds);
    CHECK(library.model_count() == 0);
    CHECK(library.arena()->bytes_in_use() == 0);
}
