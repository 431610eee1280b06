"""Takes the step benchmark's steps in BrowserGym. Runs in BrowserGym's own environment.

Reads the settings and then a step a line, as JSON, and answers each line with the seconds that it took.
"""

import json
import logging
import sys
import time

from browsergym.core.env import BrowserEnv
from browsergym.core.task import OpenEndedTask
from playwright.sync_api import BrowserType

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def use_chromium(path):
    """BrowserGym starts a second browser for its chat window, and has no setting for that one."""
    launch = BrowserType.launch

    def launch_ours(self, args=(), **options):
        return launch(self, executable_path=path, args=[*args, _LOOPBACK_ONLY], **options)

    BrowserType.launch = launch_ours


def notation(env, step):
    if step["action"] == "goto":
        return f"goto({step['value']!r})"
    if step["action"] == "scroll":
        return f"scroll(0, {step['pixels']})"
    bid = env.page.locator(step["selector"]).get_attribute("bid", timeout=5000)
    return f"fill({bid!r}, {step['value']!r})" if step["action"] == "type" else f"click({bid!r})"


def main():
    logging.disable(logging.WARNING)
    settings = json.loads(input())
    use_chromium(settings["chromium"])
    env = BrowserEnv(
        OpenEndedTask,
        task_kwargs={"start_url": settings["url"]},
        pw_context_kwargs={"storage_state": {"cookies": settings["cookies"], "origins": []}},
        **({} if settings["waits"] else {"slow_mo": 0, "pre_observation_delay": 0}),
    )
    try:
        env.reset()
        print(0, flush=True)
        for line in sys.stdin:
            action = notation(env, json.loads(line))
            start = time.perf_counter()
            error = env.step(action)[0]["last_action_error"]
            seconds = time.perf_counter() - start
            if error:
                print(f"BrowserGym reports at {action}: {error.splitlines()[0]}", file=sys.stderr)
            print(seconds, flush=True)
    finally:
        env.close()


if __name__ == "__main__":
    main()
