"""Names a burst or a UWB impulse response that arrives as a PDU.

In: `pdus`, of complex samples or, for an impulse response, magnitudes. Out: `pdus`, the same with
`label`, `confidence`, `family` and any measurements in the metadata; and
`events`, that metadata alone, unless it is noise.

    tb.msg_connect(burst_source, "pdus", wfm.pdu_classifier("uwb"), "pdus")
"""

from typing import Any

import numpy as np
import pmt
from gnuradio import gr

from ..core.model import ModelLike, load
from ..core.types import NOISE, WfmError
from ..core.windows import Segment, checked_rate
from ..recognition.closer_look import LONGEST as LONGEST_LOOK
from ..recognition.second_opinion import identify
from .messages import EVENTS, entries, handler, is_pdu, listen, number_of, send, symbol, to_dict

LONGEST = 1 << 24


class pdu_classifier(gr.basic_block):
    def __init__(
        self, model: ModelLike = "technology", samp_rate: float | None = None, provider: str | None = None
    ) -> None:
        gr.basic_block.__init__(self, "wfm_pdu_classifier", None, None)
        self.model = load(model, provider)
        self.set_samp_rate(samp_rate)
        listen(self, "pdus", self.on_pdu)
        self.message_port_register_out(symbol("pdus"))
        self.message_port_register_out(EVENTS)

    def set_samp_rate(self, samp_rate: float | None) -> None:
        """For PDUs whose metadata has no `sample_rate`."""
        self._rate = checked_rate(samp_rate)

    @handler
    def on_pdu(self, message: Any) -> None:
        vector = pmt.cdr(message) if is_pdu(message) else pmt.PMT_NIL
        if not (pmt.is_c32vector(vector) or pmt.is_f32vector(vector)) or pmt.length(vector) > LONGEST:
            raise WfmError(f"it is no PDU of up to {LONGEST:,} complex or float samples")
        metadata = entries(pmt.car(message))
        rate = number_of(metadata["sample_rate"]) if "sample_rate" in metadata else None
        samples, segment = np.asarray(pmt.to_python(vector)), Segment(0, checked_rate(rate) or self._rate)
        ((label, confidence),) = self.model.identify(samples[None], segment.rate)
        found = self.model.tree.unmeasured(label)
        may_change = label != NOISE and self.model.tree.may_change(label)
        if self.model.card.front_end.kind == "invariant" and (may_change or self.model.lessons):
            found = identify(self.model, samples[:LONGEST_LOOK], segment, label, range(len(samples))) or found
        label, confidence = found.label, found.confidence or confidence
        answer = {"label": label, "confidence": round(confidence, 4), "family": found.family}
        answer |= found.measurements.measured()
        labelled = to_dict({**answer, **metadata, **answer})
        send(self, "pdus", pmt.cons(labelled, vector))
        if label != NOISE:
            send(self, "events", labelled)
