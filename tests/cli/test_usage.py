"""A slip on the command line gets a message that says what to type instead."""
import re

from harness import OWL, WARDEN, Program


class Usage(Program):
    def test_a_missing_or_unknown_command_lists_the_commands(self):
        self.assertIn("A command is required; the commands are info, dump", self.run_mdlrt(status=2).stderr)
        self.assertIn("'inof' is not a command; the commands are info", self.run_mdlrt("inof", "a", status=2).stderr)
        self.assertIn("MODEL is required", self.run_mdlrt("info", status=2).stderr)

    def test_check_and_bench_need_something_to_read(self):
        for arguments in ["check"], ["check", "--json"], ["bench"], ["bench", "--json"]:
            self.assertIn("PATH or --game is required", self.run_mdlrt(*arguments, status=2).stderr)

    def test_a_folder_is_not_called_missing(self):
        self.assertIn("this is a folder", self.run_mdlrt("info", self.folder, status=1).stderr)

    def test_a_missing_folder_is_named_as_the_cause(self):
        self.assertIn("folder does not exist", self.run_mdlrt("blob", WARDEN, self.folder / "no/b", status=1).stderr)

    def test_the_columns_of_info_line_up(self):
        rows = self.run_mdlrt("info", OWL).stdout.split("\nFiles")[1].splitlines()[1:]
        self.assertEqual(len({re.match(r" +\S+ +\S+ +", row).end() for row in rows}), 1)

    def test_info_says_what_body_skin_and_attach_can_choose(self):
        self.assertRegex(self.run_mdlrt("info", OWL).stdout,
                         r"skins +2\n +body group +\w+: choices 0 to 1, times 1 in --body\n(.*\n)* +attachment +\w+, on")

    def test_help_shows_only_the_shape_of_a_value(self):
        self.assertRegex(self.run_mdlrt("check", "--help").stdout, r"--ignore RULE,\.\.\. +Leave")
        self.assertRegex(self.run_mdlrt("pose", "--help").stdout, r"--dt SECONDS +The")

    def test_help_speaks_only_of_the_commands_own_arguments(self):
        self.assertNotIn("MODEL", self.run_mdlrt("games", "--help").stdout)
