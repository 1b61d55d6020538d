"""`eventwire webhooks`."""

import json
import os
import re
from typing import Annotated

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from .options import AsJson, store_of, uses
from .terminal import complain, counted, plain, say, waiting

app = typer.Typer(help="Send events to other systems as they are found.", no_args_is_help=True)


@app.command()
@uses("db", "log_level")
def add(
    settings: Settings,
    url: Annotated[str, typer.Argument(metavar="URL", help="Where to POST each event.")],
    secret_env: Annotated[
        str, typer.Option(metavar="NAME", help="The environment variable that holds the signing key.")
    ] = "EVENTWIRE_WEBHOOK_SECRET",
    types: Annotated[list[str] | None, typer.Option("--type", metavar="NAME", help="Repeatable. Default: all.")] = None,
    modalities: Annotated[
        list[str] | None,
        typer.Option(
            "--modality", metavar="NAME", help="actual (the default), negated, hypothetical or generic. Repeatable."
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="0..1", help="Leave out events below this.")
    ] = 0,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND", help="Also send a message for each join or withdrawal of an incident. Repeatable."
        ),
    ] = None,
) -> None:
    """Send every event found from now on that passes the filters. Adding an address again replaces its settings.

    A loopback or private address also needs --allow-host on the command that extracts.
    """
    from ..alerts.webhook_messages import signing_key
    from ..alerts.webhooks import add_webhook
    from ..schemas.event import Modality
    from ..schemas.incident import Notice, Webhook
    from ..schemas.value import digest
    from ..service.filters import check_choices

    _check_address(url := url.strip())
    # Not echoed: someone may have passed the key itself.
    if not re.fullmatch(r"[A-Za-z_]\w{0,99}", secret_env, re.ASCII) or secret_env not in os.environ:
        default = "EVENTWIRE_WEBHOOK_SECRET"
        raise ConfigurationError(
            f"no signing key: put one in {default}, or name another variable that is set with --secret-env"
        )
    signing_key(secret_env, os.environ)
    if not os.environ[secret_env].strip().startswith("whsec_"):
        say("The key does not start with whsec_, so a Standard Webhooks library must be given it as bytes.")
    check_choices("--modality", modalities or (), Modality)
    check_choices("--also", also or (), Notice)
    filters = {
        "also": list(dict.fromkeys(also or ())),
        "types": types or (),
        "modalities": modalities or ["actual"],
        "min_confidence": min_confidence,
    }
    webhook = Webhook.model_validate(
        {"id": digest("webhook", url)[:12], "url": url, "secret_env": secret_env, **filters}
    )
    with store_of(settings) as store:
        add_webhook(store, webhook)
    _warn_of_unknown_types(webhook.types)
    print(webhook.id)


@app.command("list")
@uses("db", "log_level")
def list_(settings: Settings, as_json: AsJson = False) -> None:
    """Show each webhook, how many messages wait for it, and its last error."""
    from ..alerts.webhooks import list_webhooks
    from ..net.urls import masked

    with store_of(settings) as store:
        found = list_webhooks(store)
    if as_json:
        rows = [
            state.webhook.model_dump()
            | {
                "url": masked(state.webhook.url),
                "pending": state.pending,
                "error": state.error,
                "disabled": state.disabled,
            }
            for state in found
        ]
        print(json.dumps(rows))
        return
    if not found:
        say("There are no webhooks. Add one with `eventwire webhooks add URL`.")
    for state in found:
        hook = state.webhook
        kinds = f"{', '.join(hook.types) or 'all types'}; {', '.join(hook.modalities)}"
        filters = f"{kinds}; confidence from {hook.min_confidence:g}"
        filters += "".join(f"; {notice}s" for notice in hook.also)
        print(plain(f"{hook.id}  {masked(hook.url)}"))
        print(plain(f"  {filters}; key in {hook.secret_env}"))
        print(plain(f"  {'disabled; ' * state.disabled}{waiting(state.pending, state.error)}"))


@app.command()
@uses("db", "log_level")
def remove(settings: Settings, reference: Annotated[str, typer.Argument(metavar="ID|URL")]) -> None:
    """Remove a webhook, and the messages that still wait for it."""
    from ..alerts.webhooks import remove_webhook

    with store_of(settings) as store:
        found = remove_webhook(store, reference)
    say(f"Removed {found.webhook.id}, and {counted(found.pending, 'waiting message')}.")


def _check_address(url: str) -> None:
    from ..net.client import check_url
    from ..net.errors import Refused
    from ..net.urls import redact

    try:
        check_url(url)
    except Refused as error:
        raise ConfigurationError(str(error)) from None
    if redact(url) != url:
        cause = "the address holds a password or token, and keys are never stored"
        raise ConfigurationError(f"{redact(url)}: {cause}. Have the receiver check the signature instead.")


def _warn_of_unknown_types(types: tuple[str, ...]) -> None:
    """A misspelt type would match nothing, for ever and in silence."""
    from ..schemas.loading import builtin_names, load_schema

    schemas = [load_schema(name) for name in builtin_names()] if types else []
    for name in types:
        if not any(schema.event_type(name) for schema in schemas):
            complain(f"no built-in schema has the type {name!r}; check that yours does")
