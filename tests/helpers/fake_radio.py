"""Puts a simulated radio in place of UHD's and Soapy's sources, so that no device is ever opened.

Every call to it is checked against the signatures of the real class. As a script, this runs a
flowgraph that grcc made until it has heard a given label.
"""

import inspect
import re
import runpy
import sys

import numpy as np
from gnuradio import audio, blocks, gr, soapy, uhd
from gnuradio.wfm.blocks import messages
from gnuradio.wfm.blocks.simulated_radio import simulated_radio
from gnuradio.wfm.synth.showcase import bursts
from support import stored, wait_for

KINDS = {"str": str, "float": (int, float), "int": int, "bool": bool}
KINDS |= {"typing.SupportsFloat": (int, float), "typing.SupportsInt": int}  # as pybind11 3 names them


def check_call(function, arguments):
    """pybind11 writes each overload's signature into the docstring."""
    for signature in re.findall(r"\w+\(self: [^,)]+,? ?(.*)\) ->", inspect.getdoc(function)):
        parameters = re.findall(r"\w+: ([\w.:]+)(?:\[[^=]*?\])?( = )?", signature)
        fits = all(
            isinstance(value, KINDS.get(kind, object)) for value, (kind, _) in zip(arguments, parameters, strict=False)
        )
        if fits and sum(not default for _, default in parameters) <= len(arguments) <= len(parameters):
            return
    raise TypeError(f"the real {function.__name__} does not take {arguments}")


class FakeRadio(simulated_radio):
    label = None  # of what is on the air

    def __init__(self, real, *arguments):
        check_call(real.__init__, arguments)
        kind = next((kind for kind in ("rtlsdr", "hackrf") if kind in arguments[0]), "usrp")
        super().__init__(scene=np.zeros(1, np.complex64), kind=kind)
        self._real, self.calls = real, {}
        self._answers = {
            "has_gain_mode": kind == "rtlsdr",
            "get_gain_range": soapy.range_t(0, 116 if kind == "hackrf" else 49.6),
            "get_frequency_range": [soapy.range_t(0, 7.25e9) if kind == "hackrf" else soapy.range_t(24e6, 1.764e9)],
        }

    def __getattr__(self, name):
        if hasattr(self.gateway, name):
            return getattr(self.gateway, name)
        method = getattr(self._real, name)

        def call(*arguments):
            check_call(method, arguments)
            self.calls[name] = arguments
            if name in ("set_samp_rate", "set_sample_rate"):
                self._rate = arguments[-1]
                self._scene = bursts((self.label or ("zigbee" if self._rate > 4e6 else "lora"),), self._rate, 0.1)
            if name == "set_frequency":
                self.set_center_freq(arguments[-1])
            return {"get_samp_rate": self._rate, "get_sample_rate": self._rate, **self._answers}.get(name, [])

        return call

    def set_center_freq(self, frequency, *channel):
        if channel:
            self.__getattr__("set_center_freq")(frequency, *channel)
        super().set_center_freq(getattr(frequency, "target_freq", frequency))

    def work(self, input_items, output_items):
        if self.nitems_written(0) > 0.02 * self._rate and "overflow" not in self.calls:
            self.calls["overflow"] = self.overflow(1000)
        return super().work(input_items, output_items)


def install(setattr=setattr):
    """Returns the list that every radio made from now on joins."""
    made, real = [], {(uhd, "usrp_source"): uhd.uhd_python.usrp_source, (soapy, "source"): soapy.source}

    def maker(kind):
        return lambda *arguments: made.append(FakeRadio(kind, *arguments)) or made[-1]

    for (module, name), kind in real.items():
        setattr(module, name, maker(kind))
    return made


def main(path, wanted):
    from PyQt5 import QtWidgets

    install()
    FakeRadio.label, audio.sink = wanted, lambda *_: blocks.vector_sink_f()
    application = QtWidgets.QApplication([])
    kinds = runpy.run_path(path).values()
    graph = next(kind for kind in kinds if inspect.isclass(kind) and issubclass(kind, gr.top_block))()
    names = ("scanner", "recognizer", "classifier", "judge")
    sender, store = next((getattr(graph, name) for name in names if hasattr(graph, name)), None), blocks.message_debug()
    if sender:
        graph.msg_connect(sender, "events", store, "store")
    graph.start()
    wait_for(lambda: not sender or wanted in (messages.fields_of(message)["label"] for message in stored(store)))
    if hasattr(graph, "speaker"):
        wait_for(lambda: np.any(graph.speaker.data()))
    if hasattr(graph, "pipe"):
        wait_for(lambda: np.fromfile("piped", np.complex64).any())
    if hasattr(graph, "display"):
        graph.show()
        wait_for(lambda: application.processEvents() or graph.display.widget.table.item(0, 0))
        assert not graph.grab().isNull()
    graph.stop()
    graph.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
