// A parser of subcommands, each with arguments of its own. It is all in the header, since CLI11 is slow to compile and
// so is kept to one unit.
#pragma once

#include "cli/options/options.hpp"
#include "common/arguments.hpp"

#include <mdlrt/loader/names.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <utility>

namespace mdlrt::cli {

/// Shows an option with the shape of its value and nothing more. What it needs or excludes is said when that is broken.
struct PlainHelp final : CLI::Formatter {
    std::string make_option_opts(const CLI::Option* option) const override {
        if (option->get_positional() || option->get_items_expected_max() == 0) return {};
        const std::string usual = option->get_default_str();
        return ' ' + option->get_type_name() + (usual.empty() ? "" : " (default " + usual + ')');
    }
};

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", MDLRT_VERSION);
        app_.formatter(std::make_shared<PlainHelp>());
        app_.require_subcommand(1);
        app_.allow_windows_style_options(false);  // They would take a path that begins with a slash.
        app_.footer("MODEL is a file's path, or a resource name in a --game.");
    }

    /// Adds a command, and returns it with the arguments that its options fill in. `refusal` is as in `Invocation`.
    template <class Arguments>
    std::pair<CLI::App&, Arguments&> add(const char* name, const char* summary, int (*command)(const Arguments&),
                                         int refusal = exit_refused) {
        const auto arguments = std::make_shared<Arguments>();
        CLI::App* const parser = app_.add_subcommand(name, summary);
        parser->footer("");  // It would inherit the program's, which speaks of a MODEL that it may not have.
        parser->callback([this, arguments, command, refusal] {
            chosen_ = {[arguments, command] { return command(*arguments); }, refusal};
        });
        return {*parser, *arguments};
    }

    Invocation parse(const std::vector<std::string>& typed) {
        try {
            const std::vector<std::string> words = with_paths_expanded(typed);
            app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
        } catch (const CLI::Success& request) {
            return {[status = app_.exit(request)] { return status; }};
        } catch (const CLI::ParseError& error) {
            fmt::print(stderr, "{}\nRun with --help for more information.\n",
                       printable(app_.get_subcommands().empty() ? lack_of_command(typed) : complaint(error)));
            return {[] { return exit_usage; }};
        }
        return chosen_;
    }

private:
    /// A command's footer says what to do in place of giving more arguments than it takes.
    [[nodiscard]] std::string complaint(const CLI::ParseError& error) const {
        const std::string advice = app_.get_subcommands().front()->get_footer();
        const bool too_many = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
        return too_many && !advice.empty() ? fmt::format("{}. {}", error.what(), advice) : error.what();
    }

    [[nodiscard]] std::string lack_of_command(const std::vector<std::string>& typed) const {
        std::string message =
            typed.empty() ? "A command is required" : fmt::format("'{}' is not a command", typed.front());
        const char* separator = "; the commands are ";
        for (const CLI::App* const command : app_.get_subcommands({}))
            message += std::exchange(separator, ", ") + command->get_name();
        return message;
    }

    /// Wildcards in a PATTERN, or in an option's value, are the command's own and fit names that are not files.
    [[nodiscard]] std::vector<std::string> with_paths_expanded(const std::vector<std::string>& typed) const {
        const auto is_chosen = [&](const CLI::App* each) { return !typed.empty() && each->check_name(typed.front()); };
        const std::vector<const CLI::App*> chosen = app_.get_subcommands(is_chosen);
        if (chosen.empty() || chosen.front()->get_option_no_throw("PATTERN") != nullptr) return typed;
        std::vector<std::string> words{typed.front()};
        for (std::size_t index = 1; index < typed.size(); ++index) {
            const CLI::Option* const flag = chosen.front()->get_option_no_throw(typed[index - 1]);
            const bool is_value = flag != nullptr && flag->nonpositional() && flag->get_items_expected_max() != 0;
            for (std::string& word : is_value ? std::vector{typed[index]} : samples::expand_wildcards(typed[index]))
                words.push_back(std::move(word));
        }
        return words;
    }

    CLI::App app_{"Inspects, checks, converts and times Odyssey (KotOR) and Source .mdl models.", "mdlrt"};
    Invocation chosen_;
};

}  // namespace mdlrt::cli
