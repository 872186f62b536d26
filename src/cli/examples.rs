//! The examples that end each `--help`.

pub const NOWRECK: &str = "\
Examples:
  nowreck check
  nowreck check --summary 'Added greet() to app.py'
  nowreck hook install claude

`nowreck COMMAND --help` has more.";

pub const CHECK: &str = "\
Examples:
  See what this branch and the working tree change:
    nowreck check
  Check what an agent said of the uncommitted work:
    nowreck check HEAD --summary 'Added greet() to app.py'
  Review a branch, with each commit's message:
    nowreck check main...feature --commit-messages
  Fail on a skipped test, a stub and the like:
    nowreck check --fail-on warning

Exit status: 0 passed, 1 failed, 2 could not run. With no claims, only --fail-on fails a run.";

pub const FIX: &str = "\
Examples:
  Check what an agent said:
    nowreck fix --compare HEAD --summary 'Added greet() to app.py'
  Check each commit message of a branch:
    nowreck fix --compare main..HEAD --commit-messages
  Check claims against two folders, for CI:
    nowreck fix --pre old --post new --claims @claims.json --format junit
  Have a model write a change, and check what it says of it:
    nowreck fix 'Add email validation to auth.py' --apply

Exit status: 0 passed, 1 failed, 2 could not run.";

pub const HOOK: &str = "\
Examples:
  nowreck hook install claude
  nowreck hook install codex --user
  nowreck hook status
  nowreck hook last --format markdown
  nowreck hook uninstall claude";

pub const CONFIG: &str = "\
Examples:
  nowreck config set --global api_key YOUR_KEY
  nowreck config set base_url http://localhost:11434/v1
  nowreck config show";

pub const COMPLETIONS: &str = "\
Examples:
  bash, in ~/.bashrc:  eval \"$(nowreck completions bash)\"
  zsh, in ~/.zshrc:    source <(nowreck completions zsh)
  fish:                nowreck completions fish | source";

pub const VERIFY: &str = "\
Examples:
  Check the request, and run nothing:
    nowreck verify --target tests/test_add.py --claim 'add() raises on a string'
  Show that a bug is real:
    nowreck verify --mode trusted_local --target tests/test_add.py \\
      --claim 'add() raises on a string' --match-pattern TypeError
  Prove that the working tree fixes it:
    nowreck verify --mode sandbox --target tests/test_add.py --fixed-since HEAD

Exit status: 0 supported, 1 error, 2 refuted, 3 inconclusive, 4 blocked.";
