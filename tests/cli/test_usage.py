"""A slip on the command line gets a message that says what to type instead."""
from harness import Program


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

    def test_help_speaks_only_of_the_commands_own_arguments(self):
        self.assertNotIn("MODEL", self.run_mdlrt("games", "--help").stdout)
