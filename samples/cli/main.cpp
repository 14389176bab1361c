#include "cli/commands.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cmath>

using namespace mdlrt;
using namespace mdlrt::cli;

namespace {

constexpr int exit_refused = 1, exit_usage = 2;

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", MDLRT_VERSION);
        app_.require_subcommand(1);
        app_.footer("MODEL is a file's path, or a resource name in a --game.");
    }

    /// Adds a command, and returns it with the arguments that its options fill in.
    template <class Arguments>
    std::pair<CLI::App&, Arguments&> add(const char* name, const char* summary, int (*command)(const Arguments&)) {
        const auto arguments = std::make_shared<Arguments>();
        CLI::App* const parser = app_.add_subcommand(name, summary);
        parser->callback(
            [this, arguments, command] { chosen_ = [arguments, command] { return command(*arguments); }; });
        return {*parser, *arguments};
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? 0 : exit_usage;
        }
        return chosen_();
    }

private:
    CLI::App app_{"Inspects, checks and times Odyssey (KotOR) and Source .mdl models.", "mdlrt"};
    std::function<int()> chosen_;
};

std::string finite(const std::string& number) {
    return std::isfinite(std::strtof(number.c_str(), nullptr)) ? "" : "must be a finite number";
}

void add_game(CLI::App& command, GameOptions& game) {
    command.add_option("--game", game.games, "Mount an install, a folder or an archive; the first given wins")
        ->type_name("PATH")
        ->allow_extra_args(false);
    command.add_option("--module", game.module, "Mount this KotOR module with the install")->type_name("NAME");
}

void add_model(CLI::App& command, ModelArguments& target) {
    command.add_option("MODEL", target.model, "A path or a resource name")->required();
    add_game(command, target.game);
}

void add_supermodel(CLI::App& command, ModelArguments& target) {
    command.add_option("--supermodel", target.supermodel, "Odyssey: try another supermodel")->type_name("NAME");
}

void add_force(CLI::App& command, bool& force) {
    command.add_flag("--force", force, "Let the output replace any file but an input");
}

void add_settings(CLI::App& command, const std::string& flag, std::vector<std::pair<std::string, float>>& settings,
                  const char* summary) {
    const auto parse = [flag, &settings](const std::vector<std::string>& given) {
        for (const std::string& text : given) {
            const std::size_t equals = text.rfind('=');
            float value = 0.0F;
            if (equals == std::string::npos || !CLI::detail::lexical_cast(text.substr(equals + 1), value) ||
                !std::isfinite(value))
                throw CLI::ValidationError{flag, "expected NAME=NUMBER, not " + text};
            settings.emplace_back(text.substr(0, equals), value);
        }
    };
    command.add_option_function<std::vector<std::string>>(flag, parse, summary)
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
}

void add_inspecting_commands(CommandLine& line) {
    {
        auto [command, arguments] = line.add("info", "Summarise a model: nodes, chain, LODs, clips, files", run_info);
        add_model(command, arguments);
        add_supermodel(command, arguments);
    }
    {
        auto [command, arguments] = line.add("dump", "Print what one model file holds, as JSON", run_dump);
        add_model(command, arguments);
    }
    {
        auto [command, arguments] = line.add("pose", "Print bones and meshes in a pose, as JSON", run_pose);
        add_model(command, arguments.target);
        add_supermodel(command, arguments.target);
        command.add_option("--anim", arguments.clip, "The clip; without it, the rest pose")->type_name("NAME");
        command.add_option("--time", arguments.time, "Time in the clip")->type_name("SECONDS")->check(finite);
        add_settings(command, "--param", arguments.parameters, "Source: set a pose parameter");
        add_settings(command, "--flex", arguments.flexes, "Source: set a flex controller");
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

void add_game_commands(CommandLine& line) {
    {
        auto [command, arguments] = line.add("list", "List a game's resources, and which copy wins", run_list);
        command.add_option("PATTERN", arguments.pattern, "Part of a name, or a whole name with * and ?");
        command.add_flag("--json", arguments.json, "Print JSON");
        add_game(command, arguments.game);
        command.get_option("--game")->required();
    }
    {
        auto [command, arguments] = line.add("check", "Say what the game will make of models, and why", run_check);
        command.add_option("PATH", arguments.paths, "Files, folders or names; without any, every model in the game");
        command.add_flag("--json", arguments.json, "Print JSON");
        add_game(command, arguments.game);
        command.require_option(1, 0);
    }
    {
        auto [command, arguments] = line.add("compile", "Compile an Odyssey text model to .mdl and .mdx", run_compile);
        command.add_option("IN", arguments.input, "The text model")->required();
        command.add_option("OUT", arguments.output, "The .mdl to write")->required();
        command.add_flag("--k2", arguments.k2, "For KotOR 2");
        add_force(command, arguments.force);
        add_game(command, arguments.game);
    }
    {
        auto [command, arguments] =
            line.add("bench", "Time loading against memcpy, then binding and posing", run_bench);
        command.add_option("PATH", arguments.paths, "Files or folders; without any, every model in the game");
        command.add_flag("--json", arguments.json, "Print JSON");
        command.add_flag("--csv", arguments.csv, "Print a row for each model")->excludes("--json");
        command.add_flag("--load-only", arguments.load_only, "Leave out binding, drawing, posing and crowds");
        command.add_flag("--scaling", arguments.scaling, "Also time mounting, compiling and particles at two sizes")
            ->excludes("--csv");
        add_game(command, arguments.game);
        command.require_option(1, 0);
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        CommandLine line;
        add_inspecting_commands(line);
        add_game_commands(line);
        const int status = line.run(argc, argv);
        if (std::fflush(stdout) != 0) throw Error{ErrorCode::io, "standard output", "could not be written"};
        return status;
    } catch (const Error& error) {
        fmt::print(stderr, "error: {}\n", to_string(error));
    } catch (const std::exception& exception) {
        fmt::print(stderr, "error: {}\n", to_string(Error{ErrorCode::io, {}, exception.what()}));
    }
    return exit_refused;
}
