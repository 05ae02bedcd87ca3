"""The steps of Reins as keywords, in the browser of the Browser library.

A keyword takes the keys of its step: `Fill    into.label=Email    text=qa@example.com`.
A dot goes into a map, and `[0]` into a list. The Browser library's own keywords can be mixed
in, and act on the same page. `reins codegen` writes this file, and two scripts beside it.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

from robot.api import Failure, logger
from robot.api.deco import keyword, library
from robot.libraries.BuiltIn import BuiltIn

# By keyword: the step, and what it does.
STEPS = {}
# These keys stand beside a step's action, unless the step has a key of that name.
OPTIONS = ("target", "timeout", "force", "dialog", "extract")
OWN_KEYS = {"wait": "timeout", "http": "timeout", "parseJson": "extract", "email": "extract"}

_context_ids = []


def _nested(named):
    """`a.b[0]=x` as `{"a": {"b": ["x"]}}`."""
    root = {}
    for path, value in named.items():
        parts = re.findall(r"\[(\d+)\]|([^.\[\]]+)", path)
        *way, last = [int(at) if at else unquote(name) for at, name in parts]
        place = root
        for key in way:
            place = place.setdefault(key, {})
        place[last] = value
    return _with_lists(root)


def _with_lists(value):
    if not isinstance(value, dict):
        return value
    if value and all(isinstance(key, int) for key in value):
        return [_with_lists(value[at]) for at in sorted(value)]
    return {key: _with_lists(item) for key, item in value.items()}


def _with_options(named, own_key=None):
    args = _nested(named)
    return args, {key: args.pop(key) for key in OPTIONS if key in args and key != own_key}


def _browser():
    return BuiltIn().get_library_instance("Browser")


def _variable(name, default=None):
    return BuiltIn().get_variable_value("${%s}" % name, default)


def _call(kind, /, **order):
    """Gives the extension an order, and does what it asks for meanwhile."""
    call_id, order, stop = uuid4().hex, {"kind": kind, **order}, None
    while True:
        reply = _browser().call_js_keyword("reinsCall", id=call_id, order=order, browser=None)
        if "request" not in reply:
            break
        order = {"fault": None}
        try:
            _serve(**reply["request"])
        except Exception as error:
            stop, order = error, {"fault": str(error)}
    for warning in reply["warnings"]:
        logger.warn(warning)
    if "fault" in reply:
        raise stop or Failure(reply["fault"])
    return reply["value"]


def _serve(kind, keyword=None, values=(), context=None, url=None):
    browser = _browser()
    if kind == "run":
        # By reference, as Robot would write the values to its log.
        _variable("given")[:] = values
        BuiltIn().run_keyword(keyword, *("${given}[%d]" % at for at in range(len(values))))
    elif kind == "newContext":
        _context_ids.append(browser.new_context())
    else:
        browser.switch_context(_context_ids[context])
        every = [one for each in browser.get_browser_catalog() for one in each["contexts"]]
        for page in next(one for one in every if one["id"] == _context_ids[context])["pages"]:
            if page["url"] == url:
                browser.switch_page(page["id"])


def _step(action, args, options):
    try:
        return _call("step", action=action, args=args, options=options)
    except Failure:
        _browser().keyword_error(None)
        raise


class _Lookup(Mapping):
    """A dictionary whose values the engine holds."""

    def __init__(self, find):
        self._find = find

    def __getitem__(self, name):
        return self._find(name)

    def __iter__(self):
        return iter(())

    def __len__(self):
        return 0


def escaped(text, syntax):
    """The text as it must be spelled inside a regex, a glob, CSS or an address."""
    return _call("escaped", text=str(text), syntax=syntax)


@library(scope="GLOBAL")
class ReinsKeywords:
    __doc__ = __doc__
    _is_loaded = False

    @keyword
    def prepare_the_app(self):
        """The setup of each test. It reads the settings in `&{APP}`.

        It starts Chromium unless a browser is open. `${BROWSER_PATH}` or the environment
        variable `REINS_BROWSER_PATH` names the program, and `${HEADLESS}` may be `False`.
        """
        browser = _browser()
        if not self._is_loaded:
            browser.init_js_extension(Path(__file__).with_name("reins-keywords.cjs"))
            self._is_loaded = True
        if not browser.get_browser_ids():
            browser.new_browser(
                executablePath=_variable("BROWSER_PATH", os.environ.get("REINS_BROWSER_PATH")),
                headless=BuiltIn().convert_to_boolean(_variable("HEADLESS", True)),
                # The next step would aim at a page that still glides.
                args=["--disable-smooth-scrolling"],
            )
        _context_ids.clear()
        _call("prepare", settings=_nested(_variable("APP")), cwd=os.getcwd())
        variables = {
            "vars": _Lookup(lambda name: _call("variable", name=name)),
            "later": _Lookup(lambda token: _call("later", token=token)),
            "row": {},
            "given": [],
        }
        for name, value in variables.items():
            BuiltIn().set_test_variable("${%s}" % name, value)

    @keyword
    def use_row(self, /, **cells):
        """Puts a data row into `${row}`."""
        _variable("row").update(_nested(cells))

    @keyword
    def open_the_app(self, **start):
        """Opens the app in a new browser context.

        It takes `signIn`, `targets`, `mocks`, `clock`, `interrupts` and `cleanup`, whose `steps`
        name a keyword. A sign-in runs once, and later tests start from its cookies and storage.
        """
        _call("open", start=_nested(start))

    @keyword
    def close_the_app(self):
        """The teardown of each test. It lets the app finish, and runs the `cleanup`."""
        # Without it, the setup was skipped or has failed.
        if _variable("vars") is not None:
            _call("close", hasPassed=_variable("TEST_STATUS") == "PASS")

    @keyword
    def act_as(self, target):
        """The steps until `Stop Acting` are done by that entry of `targets`."""
        _call("actAs", target=target)

    @keyword
    def stop_acting(self):
        """Ends the last `Act As`."""
        _call("stopActing")

    @keyword
    def holds(self, **condition):
        """Whether the assertion holds once the app is quiet."""
        return _step("holds", *_with_options(condition))

    @keyword
    def ids_of(self, **selector):
        """The id of every match, once the app is quiet."""
        sel, options = _with_options(selector)
        return _call("idsOf", sel=sel, options=options)

    @keyword
    def store(self, name, value):
        """Puts the value into `${vars}`."""
        _call("store", name=name, value=str(value))


def _add_keyword(name, action, description):
    def run(self, /, *value, **keys):
        args, options = _with_options(keys, OWN_KEYS.get(action))
        if action == "assert":
            # A kind that comes again has a number.
            args = [{kind.rstrip("0123456789"): one} for kind, one in args.items()]
        elif action == "setMocks":
            args = args.get("mocks", [])
        _step(action, value[0] if value else args, options)

    run.__doc__ = description
    setattr(ReinsKeywords, f"step_{action}", keyword(name)(run))


for _name, (_action, _description) in STEPS.items():
    _add_keyword(_name, _action, _description)
