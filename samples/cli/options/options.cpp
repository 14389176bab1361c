// Every command of `mdlrt` and its options, in the order of the help.
#include "cli/check/rules.hpp"
#include "cli/commands.hpp"
#include "cli/options/command_line.hpp"
#include "cli/options/fields.hpp"

namespace mdlrt::cli {
namespace {

std::string finite(const std::string& number) {
    return std::isfinite(std::strtof(number.c_str(), nullptr)) ? "" : "must be a finite number";
}

void add_game(CLI::App& command, GameOptions& game) {
    command.add_option("--game", game.games, "Mount a path, or a game by name (see games); the first given wins")
        ->type_name("GAME")
        ->allow_extra_args(false);
    command.add_option("--module", game.module, "Mount this KotOR module with the install")->type_name("NAME");
}

void add_model(CLI::App& command, ModelArguments& target) {
    command.add_option("MODEL", target.model, "A path or a resource name")->required();
    add_game(command, target.game);
}

void add_supermodel(CLI::App& command, std::string& supermodel) {
    command.add_option("--supermodel", supermodel, "Odyssey: try another supermodel")->type_name("NAME");
}

void add_force(CLI::App& command, bool& force) {
    command.add_flag("--force", force, "Let the output replace any file but an input");
}

/// `flag` is the one with which the command has work to do without any file.
void require_files_unless(CLI::App& command, const char* flag) {
    command.parse_complete_callback([&command, flag] {
        if (command.count("PATH") + command.count("--game") + command.count(flag) == 0)
            throw CLI::RequiredError{"PATH or --game"};
    });
}

void add_settings(CLI::App& command, const char* flag, std::vector<std::pair<std::string, float>>& settings,
                  const char* summary) {
    add_fields(command, flag, "NAME=VALUE", summary, [&settings](Fields fields) {
        const float value = fields.last('=');
        settings.emplace_back(fields.name(), value);
    });
}

void add_live(CLI::App& command, LiveArguments& live) {
    CLI::Option* const enabled = command.add_flag("--live", live.enabled, "Source: run an instance, as a game would");
    const std::size_t options_before = command.get_options().size();

    add_fields(command, "--layer", "NAME:CYCLE:WEIGHT", "Hold an overlay; repeatable", [&live](Fields fields) {
        const float weight = fields.last(':'), cycle = fields.last(':');
        live.layers.push_back({fields.name(), cycle, weight});
    });
    add_fields(command, "--autoplay", "SECONDS", "Run autoplay sequences, with the clock starting here",
               [&live](Fields fields) { live.autoplay = fields.numbers<1>()[0]; });
    add_fields(command, "--controller", "INPUT=VALUE", "Set a bone controller; repeatable", [&live](Fields fields) {
        const int input = fields.first<int>('=');
        live.controllers.emplace_back(input, fields.numbers<1>()[0]);
    });
    command.add_flag("--ik", live.ik, "Solve IK locks and rules");
    add_fields(command, "--ground", "HEIGHT,SLOPE", "Stand on the plane z = HEIGHT + SLOPE * x",
               [&live](Fields fields) {
                   const auto [height, slope] = fields.numbers<2>();
                   live.ground = {height, slope};
               });
    command.add_flag("--jiggle", live.jiggle, "Let jiggle bones swing");
    command.add_option("--steps", live.steps, "Frames after frame 0")->type_name("N");
    command.add_option("--dt", live.step_seconds, "The length of each; by default 1/60")
        ->type_name("SECONDS")
        ->check(finite)
        ->check(CLI::NonNegativeNumber.description(""));
    add_fields(command, "--then", "STEP:NAME", "Cross-fade to a sequence; repeatable", [&live](Fields fields) {
        const auto step = fields.first<unsigned>(':');
        live.changes.push_back({step, fields.name()});
    });
    command.add_flag("--follow", live.follow, "Follow the root motion");
    add_fields(command, "--move", "X,Y,Z,YAW", "Move and turn this much a second", [&live](Fields fields) {
        const auto [x, y, z, yaw] = fields.numbers<4>();
        live.velocity = {x, y, z};
        live.turn_rate = yaw;
    })->excludes("--follow");
    command.add_option("--restore-at", live.restore_at, "Save the instance, and go on with one restored from it")
        ->type_name("STEP");
    add_fields(command, "--ray", "X,Y,Z,X,Y,Z", "Trace the last frame's hitboxes; repeatable", [&live](Fields fields) {
        const auto ends = fields.numbers<6>();
        live.rays.push_back({{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}});
    });

    const std::vector<CLI::Option*> options = command.get_options();
    for (CLI::Option* const option : std::span{options}.subspan(options_before))
        option->needs(enabled)->group("With --live");
}

void add_inspecting_commands(CommandLine& line) {
    {
        auto [command, arguments] = line.add("info", "Summarise a model: nodes, chain, LODs, clips, files", run_info);
        add_model(command, arguments);
        add_supermodel(command, arguments.supermodel);
    }
    {
        auto [command, arguments] = line.add("dump", "Print what one model file holds, as JSON", run_dump);
        add_model(command, arguments.target);
        command.add_flag("--keys", arguments.keys, "Odyssey: also print controllers and keys, with their file offsets");
    }
    {
        constexpr int exit_trouble = 2;  // Its 1 means that the models differ.
        auto [command, arguments] =
            line.add("diff", "Say what differs between two builds of a model", run_diff, exit_trouble);
        command.add_option("A", arguments.a, "A path or a resource name")->required();
        command.add_option("B", arguments.b, "Likewise")->required();
        CLI::Option* const exact = command.add_flag("--exact", arguments.exact, "Tolerate nothing");
        for (const auto& [flag, tolerance, summary] :
             {std::tuple{"--distance", &arguments.tolerances.distance, "Tolerance in the model's units"},
              {"--angle", &arguments.tolerances.degrees, "Tolerance in degrees"},
              {"--value", &arguments.tolerances.value, "Tolerance for weights, UVs, times and other numbers"}}) {
            command.add_option(flag, *tolerance, summary)
                ->type_name("N")
                ->capture_default_str()
                ->check(finite)
                ->check(CLI::NonNegativeNumber.description(""))
                ->excludes(exact);
        }
        command.add_flag("--json", arguments.json, "Print JSON");
        add_game(command, arguments.game);
    }
    {
        auto [command, arguments] = line.add("pose", "Print bones and meshes in a pose, as JSON", run_pose);
        add_model(command, arguments.target);
        add_supermodel(command, arguments.target.supermodel);
        command.add_option("--anim", arguments.clip, "The clip; without it, the rest pose")->type_name("NAME");
        command.add_option("--time", arguments.time, "Time in the clip")->type_name("SECONDS")->check(finite);
        add_settings(command, "--param", arguments.parameters, "Source: set a pose parameter");
        add_settings(command, "--flex", arguments.flexes, "Source: set a flex controller");
        add_live(command, arguments.live);
    }
    {
        auto [command, arguments] =
            line.add("collision", "Print a Source model's solids or a walkmesh, as JSON", run_collision);
        command.add_option("FILE", arguments.file, "A Source MODEL, or a .wok, .pwk or .dwk by path or name")
            ->required();
        command.add_option("--ray", arguments.ray, "Walkmeshes: also print the nearest front face on this segment")
            ->type_name("X,Y,Z,X,Y,Z")
            ->delimiter(',')
            ->expected(6)
            ->allow_extra_args(false)
            ->check(finite);
        add_game(command, arguments.game);
    }
    {
        auto [command, arguments] = line.add("texture", "Decode a TPC, TGA, DDS or VTF", run_texture);
        command.add_option("FILE", arguments.file, "A path or a resource name")->required();
        command.add_option("--png", arguments.png, "Also write the picture")->type_name("OUT");
        add_force(command, arguments.force);
        add_game(command, arguments.game);
    }
    {
        auto [command, arguments] = line.add("blob", "Write an Odyssey model's relocated image", run_blob);
        add_model(command, arguments.target);
        command.add_option("OUT", arguments.output, "The file to write")->required();
        add_force(command, arguments.force);
    }
}

void add_export(CommandLine& line) {
    auto [command, arguments] = line.add("export", "Write models, with their clips, as glTF", run_export);
    command.add_option("MODEL", arguments.target.model, "A model, a .lyt or a folder; none for a whole --game")
        ->required();
    command.add_option("OUT", arguments.output, "The .glb or .gltf to write, or the folder to fill with many");
    command.footer("To export several models, give the folder that holds them as MODEL.");
    add_game(command, arguments.target.game);
    add_supermodel(command, arguments.target.supermodel);
    add_force(command, arguments.force);

    gltf::Options& options = arguments.options;
    const auto add_number = [&parser = command](const char* flag, auto& number, const char* summary,
                                                int most = std::numeric_limits<int>::max()) {
        return parser.add_option(flag, number, summary)->type_name("N")->check(CLI::Range{0, most}.description(""));
    };
    command.add_option("--anim", options.clips, "Take only the clips that fit, with * and ?; repeatable")
        ->type_name("PATTERN")
        ->allow_extra_args(false);
    command.add_flag("--no-anims", options.no_clips, "Take no clips")->excludes("--anim");
    add_number("--lod", options.lod, "The level of detail; 0 is the finest");
    add_number("--body", options.body, "Source: choose the body groups; mdlrt info shows how to sum N");
    add_number("--skin", options.skin, "Source: choose the skin family");
    add_settings(command, "--param", options.parameters, "Source: set a pose parameter for every clip");
    add_settings(command, "--flex", options.flexes, "Source: set a flex controller for the targets' weights");
    command.add_flag("--hidden", options.hidden, "Also take the meshes that the game never draws");
    add_fields(command, "--attach", "HOOK=MODEL[:CLIP]", "Hang a model on a hook; repeatable",
               [&attachments = arguments.attachments](Fields fields) {
                   std::string hook = fields.first_name('=');
                   attachments.push_back({std::move(hook), fields.name()});
               });

    CLI::Option* const creature =
        command.add_option("--creature", arguments.creature, "KotOR: a row of appearance.2da, in place of MODEL");
    creature->type_name("ROW")->needs("--game")->excludes("OUT")->excludes("--supermodel");
    command.add_option("--armour,--armor", arguments.armour, "Its body's letter, or a row of baseitems.2da")
        ->type_name("LETTER|ROW")
        ->needs(creature);
    constexpr int lightest = 100;
    add_number("--variation", arguments.variation, "Its armour's texture")->needs(creature);
    add_number("--alignment", arguments.alignment, "From 0, the darkest, to 100", lightest)->needs(creature);
    command.parse_complete_callback([&given = arguments] {
        if (given.output.empty() && given.target.game.games.empty()) throw CLI::RequiredError{"OUT"};
    });
}

void add_check_command(CommandLine& line) {
    const auto added = line.add("check", "Say what the game will make of a mod's files, and why", run_check);
    CLI::App& command = added.first;
    CheckArguments& arguments = added.second;
    const auto add_rules = [&](const char* flag, std::vector<std::string>& patterns, const char* summary) {
        return command.add_option(flag, patterns, summary)
            ->type_name("RULE,...")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(rule_pattern_fault);
    };
    command.add_option("PATH", arguments.paths,
                       "Files, folders, archives or names; without any, every model in the game");
    command.add_flag("--json", arguments.json, "Print JSON");
    add_game(command, arguments.game);
    add_supermodel(command, arguments.supermodel);
    add_rules("--ignore", arguments.ignore, "Leave out these rules; missing-* is all that begin so");
    add_rules("--only", arguments.only, "Leave out all other rules");
    command.add_option("--fail-on", CLI::callback_t{}, "The least severity that exits with 1; by default error")
        ->type_name("error|warning|note|never")
        ->check(CLI::IsMember({"error", "warning", "note", "never"}).description(""))
        ->each([&arguments](const std::string& name) {
            arguments.fail_on.reset();
            for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
                if (to_string(severity) == name) arguments.fail_on = severity;
            }
        });
    add_rules("--explain", arguments.explain, "Print what these rules mean, and check nothing")
        ->excludes("PATH")
        ->excludes("--json");
    require_files_unless(command, "--explain");
}

void add_game_commands(CommandLine& line) {
    {
        auto [command, arguments] = line.add("games", "List the KotOR and Source games that are installed", run_games);
        command.add_flag("--json", arguments.json, "Print JSON");
    }
    {
        auto [command, arguments] = line.add("list", "List a game's resources, and which copy wins", run_list);
        command.add_option("PATTERN", arguments.pattern, "Part of a name, or a whole name with * and ?");
        command.add_flag("--json", arguments.json, "Print JSON");
        add_game(command, arguments.game);
        command.get_option("--game")->required();
    }
    add_check_command(line);
    {
        auto [command, arguments] = line.add("compile", "Compile an Odyssey text model to .mdl and .mdx", run_compile);
        command.add_option("IN", arguments.input, "The text model")->required();
        command.add_option("OUT", arguments.output, "The .mdl to write")->required();
        command.add_flag("--k1", arguments.k1, "For KotOR 1");
        command.add_flag("--k2", arguments.k2, "For KotOR 2")->excludes("--k1");
        command.add_flag("--walkmesh", arguments.walkmesh, "Also write a room's .wok, from its aabb node");
        add_force(command, arguments.force);
        add_game(command, arguments.game);
    }
    {
        auto [command, arguments] =
            line.add("decompile", "Write an Odyssey model as text that compiles back exactly", run_decompile);
        command.add_option("IN", arguments.input, "The binary model: a path or a name")->required();
        command.add_option("OUT", arguments.output, "The text to write")->required();
        add_force(command, arguments.force);
        add_game(command, arguments.game);
    }
    {
        auto [command, arguments] =
            line.add("bench", "Time the way from a name to the first frame, and crowds", run_bench);
        command.add_option("PATH", arguments.paths, "Files or folders; without any, every model in the game");
        command.add_flag("--json", arguments.json, "Print JSON");
        command.add_flag("--csv", arguments.csv, "Print a row for each model")->excludes("--json");
        command.add_flag("--load-only", arguments.load_only, "Time the checked load alone");
        command.add_flag("--scaling", arguments.scaling, "Also time mounting, compiling and particles at two sizes")
            ->excludes("--csv");
        add_game(command, arguments.game);
        require_files_unless(command, "--scaling");
    }
}

}  // namespace

Invocation parse_options(const std::vector<std::string>& typed) {
    CommandLine line;
    add_inspecting_commands(line);
    add_game_commands(line);
    add_export(line);
    return line.parse(typed);
}

}  // namespace mdlrt::cli
