# Runs SOURCE as a script called NAME. The refusals here only explain, and code can undo them.
# What protects the machine is the seal in python.mjs.
import linecache, os, sys, time, types

LIBRARY_READERS = ("<frozen importlib", "<frozen zipimport")


def refuse(what):
    raise PermissionError(f"The sandbox has no {what}.")


def audit(event, args):
    if event == "open" and not isinstance(args[0], int):
        if not str(args[0]).startswith("/lib/"):
            refuse("files")
    elif event in ("os.listdir", "os.scandir", "os.remove", "os.mkdir", "os.rename"):
        if not sys._getframe(1).f_code.co_filename.startswith(LIBRARY_READERS):
            refuse("files")
    elif event.startswith(("socket.", "urllib.", "http.client.")):
        refuse("network")
    elif event in ("os.system", "os.exec", "os.fork", "subprocess.Popen"):
        refuse("other programs")


class NoEnvironment(dict):
    """Empty to the standard library, which looks for options here, and an error to the script."""

    def check(self):
        frame = sys._getframe(2)
        while frame.f_globals.get("__name__") == "os":
            frame = frame.f_back
        if frame.f_code.co_filename == NAME:
            refuse("environment variables")


for method in ("__getitem__", "__contains__", "__iter__", "__repr__", "get", "items", "keys"):
    setattr(
        NoEnvironment,
        method,
        lambda self, *args, plain=getattr(dict, method): self.check() or plain(self, *args),
    )


def skip_waiting():
    """Sleeping moves the clocks on, and uses none of the time limit."""
    slept = 0

    def sleep(seconds):
        nonlocal slept
        slept += seconds

    time.sleep = sleep
    for name in ("time", "monotonic", "perf_counter"):
        setattr(time, name, staticmethod(lambda clock=getattr(time, name): clock() + slept))


def explain(error):
    import traceback

    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename == NAME]
    report.stack = traceback.StackSummary.from_list(own[-4:])
    if isinstance(error, ModuleNotFoundError):
        return "".join(report.format(chain=False)) + "The sandbox has only the standard library."
    return "".join(report.format(chain=False))


def run():
    script = types.ModuleType("__main__")
    script.__file__ = NAME
    sys.modules["prelude"], sys.modules["__main__"] = sys.modules["__main__"], script
    sys.argv = [NAME]
    linecache.cache[NAME] = (len(SOURCE), None, SOURCE.splitlines(True), NAME)
    try:
        exec(compile(SOURCE, NAME, "exec"), script.__dict__)
    except SystemExit as stop:
        return f"SystemExit: {stop.code}" if stop.code else ""
    except MemoryError:
        return "MemoryError"
    except BaseException as error:
        return explain(error)
    return ""


os.environ.clear()
os.environ = NoEnvironment()
skip_waiting()
sys.meta_path[:] = [finder for finder in sys.meta_path if "JsFinder" not in repr(finder)]
sys.addaudithook(audit)
ending = run()
sys.__stdout__.flush()
sys.__stderr__.flush()
os.write(2, b"\0" + ending[-4000:].encode(errors="replace"))
