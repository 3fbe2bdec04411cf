"""The commands about profiles."""

from swbctl.commands.shapes import Command, Group, Needs, Option

ROWS = (
    Group("profile", "Named set-ups of an agent program"),
    Command(
        "profile list",
        "List the profiles",
        request="profiles.ProfileList",
        show="machine.profiles",
        json="[profile]",
    ),
    Command(
        "profile rename",
        "Rename a profile in the config file, the keyring and every frame",
        Needs(Option("OLD", "Its name now", offers="profiles")),
        Needs(Option("NEW", "Its new name")),
        request="profiles.ProfileRename",
        says="The profile is now called {name}.",
        json="profile",
        examples=("work office",),
    ),
    Command(
        "profile set-secret",
        "Keep the value of a profile's variable in the system keyring",
        Needs(Option("NAME", "The profile", offers="profiles")),
        Needs(Option("VARIABLE", "The environment variable")),
        request="profiles.ProfileSetSecret",
        action="actions.secrets.set_secret",
        says="Saved the secret. Agents of {name} get it from their next start.",
        doing="Waiting for the keyring",
        detail="The value comes on standard input. A terminal asks for it, and does not echo it.",
        json="profile",
        examples=("work ANTHROPIC_API_KEY",),
    ),
)
